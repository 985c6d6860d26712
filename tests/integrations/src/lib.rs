#![doc = include_str!("../../../docs/integrations.md")]
