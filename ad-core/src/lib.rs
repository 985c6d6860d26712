//! Tangent types, rule traits, tapes and operators of ad-host.
