//! The registries that the linker fills.

use std::any::TypeId;
use std::collections::HashMap;
use std::sync::LazyLock;

use super::{ByType, Place, Rule, RuleKind, Standing};
use crate::compiled::{Site, Survey};

/// The entry of a rule.
pub struct Linked(pub fn() -> Rule);

inventory::collect!(Linked);

/// The entry of an open function.
pub struct CallSites {
    /// The function's identity.
    pub key: fn() -> TypeId,
    /// Reports each of its calls. A static could not name a generic callee.
    pub probe: fn(&mut Survey),
}

/// Every open function.
#[cfg(not(target_family = "wasm"))]
#[linkme::distributed_slice]
pub static CALL_SITES: [CallSites];

/// linkme has no support for wasm. There, an open function is checked only through its callers.
#[cfg(target_family = "wasm")]
static CALL_SITES: [CallSites; 0] = [];

/// Enters an open function.
#[doc(hidden)]
#[macro_export]
macro_rules! __call_sites {
    ($ad:ident, $entry:expr) => {
        #[cfg(not(target_family = "wasm"))]
        #[$ad::linkme::distributed_slice($ad::CALL_SITES)]
        #[linkme(crate = $ad::linkme)]
        static __CALL_SITES: $ad::CallSites = $entry;
    };
}

/// The entries, indexed.
pub(super) struct Registry {
    /// In an order that does not depend on the linker's.
    pub(super) all: Vec<Rule>,
    by_key: ByType<(TypeId, RuleKind), Vec<Rule>>,
    for_closed: HashMap<(&'static str, Place), Vec<Rule>>,
    pub(super) probes: HashMap<TypeId, fn(&mut Survey)>,
}

pub(super) static REGISTRY: LazyLock<Registry> = LazyLock::new(|| {
    let mut all: Vec<_> = inventory::iter::<Linked>().map(|entry| (entry.0)()).collect();
    all.sort_by_cached_key(Rule::rank);
    let (mut by_key, mut for_closed) =
        (ByType::<_, Vec<_>>::default(), HashMap::<_, Vec<_>>::new());
    for rule in &all {
        let list = match (rule.heading().standing, rule.heading().key) {
            (Standing::Closed(site), _) => for_closed.entry((site.name, site.place())).or_default(),
            (_, Some(key)) => by_key.entry((key, rule.kind())).or_default(),
            (_, None) => continue,
        };
        list.push(rule.clone());
    }
    let probes = CALL_SITES.iter().map(|entry| ((entry.key)(), entry.probe)).collect();
    Registry { all, by_key, for_closed, probes }
});

impl Registry {
    pub(super) fn rules(&self, key: TypeId, kind: RuleKind) -> &[Rule] {
        self.by_key.get(&(key, kind)).map_or(&[], Vec::as_slice)
    }

    /// The rules that were written for the closed function at `site`.
    pub(super) fn in_vain(&self, site: Site) -> &[Rule] {
        self.for_closed.get(&(site.name, site.place())).map_or(&[], Vec::as_slice)
    }
}
