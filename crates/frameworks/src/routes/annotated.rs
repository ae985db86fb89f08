//! What frameworks share whose routes are annotations on the methods of a class.

use crate::{
    Route,
    view::{Call, Item},
};

impl Route {
    /// A route without middleware that `annotation` gives to `handler`.
    pub(super) fn declared(annotation: Call, method: &str, path: String, handler: Item) -> Self {
        let registrar = handler.parent().unwrap_or(handler);
        Self::at(annotation.place(), registrar, method, path, handler.actor())
    }
}

/// The methods that an instance of `class` has, each with what `read` finds on it or on the nearest
/// that it overrides.
pub(super) fn endpoints_of<'p, T>(
    class: Item<'p>,
    read: impl Fn(Item<'p>) -> Option<T>,
) -> Vec<(Item<'p>, T)> {
    let (mut endpoints, mut overridden) = (Vec::new(), Vec::new());
    for method in class.lineage().into_iter().flat_map(Item::children).filter(|it| it.is_function())
    {
        if !overridden.contains(&method.symbol()) {
            let lineage = method.lineage();
            overridden.extend(lineage.iter().map(|it| it.symbol()));
            endpoints.extend(lineage.into_iter().find_map(&read).map(|it| (method, it)));
        }
    }
    endpoints
}
