//! The rule set as one thread sees it at one time.

use std::any::TypeId;
use std::cell::RefCell;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock, PoisonError, RwLock};

use super::linked::REGISTRY;
use super::{ByType, Rule, RuleKind, session};

/// Changes to the rules below it. `None` stands for a rule that was removed.
pub(super) type Layer = ByType<(TypeId, RuleKind), Option<Rule>>;

/// Equal stamps mean equal rule sets: the process's version, and that of the thread's scopes.
pub(crate) type Stamp = (u64, u64);

static PROCESS: LazyLock<RwLock<Arc<Layer>>> = LazyLock::new(RwLock::default);
/// Changes only while `PROCESS` is locked for writing.
static PROCESS_VERSION: AtomicU64 = AtomicU64::new(0);
static LAST_SCOPE_VERSION: AtomicU64 = AtomicU64::new(0);

/// A thread's scopes, outermost first, each with its id.
pub(super) type Scopes = Vec<(u64, Arc<Layer>)>;

thread_local! {
    static SCOPES: RefCell<(u64, Scopes)> = const { RefCell::new((0, Vec::new())) };
}

/// Changes the process's layer. A view that was taken before keeps the old one.
pub(super) fn change_process<R>(change: impl FnOnce(&mut Layer) -> R) -> R {
    let mut layer = PROCESS.write().unwrap_or_else(PoisonError::into_inner);
    PROCESS_VERSION.fetch_add(1, Ordering::Release);
    change(Arc::make_mut(&mut layer))
}

/// Changes this thread's scopes. `change` also gets a number that has not been used before.
pub(super) fn change_scopes<R>(change: impl FnOnce(&mut Scopes, u64) -> R) -> R {
    let fresh = LAST_SCOPE_VERSION.fetch_add(1, Ordering::Relaxed) + 1;
    SCOPES.with_borrow_mut(|(version, scopes)| {
        let result = change(scopes, fresh);
        *version = if scopes.is_empty() { 0 } else { fresh };
        result
    })
}

/// A rule set that no longer changes.
#[derive(Debug, Clone)]
pub(crate) struct View {
    pub(crate) stamp: Stamp,
    process: Arc<Layer>,
    scopes: Vec<Arc<Layer>>,
}

impl View {
    /// The rule set as it is now, with the scopes up to the one whose id is `last`.
    pub(super) fn live(last: u64) -> Self {
        let process = PROCESS.read().unwrap_or_else(PoisonError::into_inner);
        SCOPES.with_borrow(|(version, scopes)| Self {
            stamp: (PROCESS_VERSION.load(Ordering::Acquire), *version),
            process: Arc::clone(&process),
            scopes: scopes.iter().filter(|own| own.0 <= last).map(|own| own.1.clone()).collect(),
        })
    }

    /// The same with all scopes, unless an evaluation is running: then its own.
    pub(crate) fn current() -> Self {
        session::with_view(Self::clone).unwrap_or_else(|| Self::live(u64::MAX))
    }

    /// Whether [`View::current`] would give this rule set.
    #[inline]
    pub(crate) fn is_current(&self) -> bool {
        let live = || (PROCESS_VERSION.load(Ordering::Acquire), SCOPES.with_borrow(|own| own.0));
        self.stamp == session::with_view(|view| view.stamp).unwrap_or_else(live)
    }

    fn layers(&self) -> impl Iterator<Item = &Layer> {
        self.scopes.iter().rev().chain([&self.process]).map(|layer| &**layer)
    }

    pub(super) fn rules(&self, key: TypeId, kind: RuleKind) -> &[Rule] {
        let changed = self.layers().find_map(|layer| layer.get(&(key, kind)));
        changed.map_or_else(|| REGISTRY.rules(key, kind), Option::as_slice)
    }

    /// The rules that apply in a mode. More than one is a fault.
    pub(crate) fn answer(&self, key: TypeId, mode: RuleKind) -> &[Rule] {
        match self.rules(key, RuleKind::Inactive) {
            [] => self.rules(key, mode),
            marks => &marks[..1],
        }
    }

    /// Every rule, in no order.
    pub(super) fn all(&self) -> impl Iterator<Item = &Rule> {
        let is_changed =
            |slot, layers| self.layers().take(layers).any(|own| own.contains_key(&slot));
        let linked = REGISTRY.all.iter().filter(move |rule| {
            rule.heading().key.is_none_or(|key| !is_changed((key, rule.kind()), usize::MAX))
        });
        let added = self.layers().enumerate().flat_map(move |(above, layer)| {
            layer.iter().filter(move |entry| !is_changed(*entry.0, above)).flat_map(|entry| entry.1)
        });
        linked.chain(added)
    }
}
