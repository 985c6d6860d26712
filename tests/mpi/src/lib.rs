#![doc = include_str!("../../../docs/mpi.md")]
