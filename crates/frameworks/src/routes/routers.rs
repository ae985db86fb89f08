//! Routers that are mounted in each other, and the full routes that follow.

use std::collections::{BTreeMap, BTreeSet};

use crate::{
    Actor, Found, Place, Route,
    view::{Call, Identity, Item},
};

/// Mounting each of some routers twice in the next doubles the routes at every step.
const MOST_ROUTES: usize = 200_000;

#[derive(Default)]
pub(super) struct Routers(BTreeMap<Identity, Router>);

#[derive(Default, Clone)]
pub(super) struct Router {
    /// Whether it serves requests without being mounted.
    pub is_application: bool,
    /// What it puts before each of its own paths.
    pub prefix: String,
    /// With paths from this router.
    pub routes: Vec<Route>,
    pub mounts: Vec<Mount>,
    pub layers: Vec<Layer>,
    /// Where it is passed to a function, which may add routes from another file.
    pub handed_over: Vec<Place>,
    /// The router in a factory that it starts as a copy of.
    template: Option<Identity>,
}

#[derive(Clone)]
pub(super) struct Mount {
    pub router: Identity,
    pub prefix: String,
    /// Whether the prefix takes the place of the router's own.
    pub replaces_prefix: bool,
    pub middleware: Vec<Actor>,
    pub place: Place,
}

/// Middleware for many of a router's routes.
#[derive(Clone)]
pub(super) struct Layer {
    pub actor: Actor,
    /// The start of the paths that it is for.
    pub prefix: String,
    pub covers: Covers,
}

/// Which of a router's routes and mounts a layer is for.
#[derive(Clone, Copy)]
pub(super) enum Covers {
    All,
    /// Those that are registered after this place.
    Later(Place),
    /// Of those, the routes whose path is all of the prefix.
    LaterAtPath(Place),
}

impl Route {
    /// A route without middleware that `call` registers.
    pub(super) fn new(call: Call, method: &str, path: String, handler: Actor) -> Self {
        Self::at(call.place(), call.value().owner(), method, path, handler)
    }

    /// The same where no call does, but something else in `registrar`.
    pub(super) fn at(
        place: Place,
        registrar: Item,
        method: &str,
        path: String,
        handler: Actor,
    ) -> Self {
        Self {
            method: method.to_ascii_uppercase(),
            path,
            handler,
            middleware: Vec::new(),
            place,
            registrar: registrar.symbol(),
            is_mounted: true,
            framework: "",
        }
    }
}

impl Mount {
    /// One without middleware that `call` makes.
    pub fn new(call: Call, router: Identity, prefix: String) -> Self {
        Self::at(call.place(), router, prefix)
    }

    pub fn at(place: Place, router: Identity, prefix: String) -> Self {
        Self { router, prefix, replaces_prefix: false, middleware: Vec::new(), place }
    }

    pub fn behind(self, middleware: Vec<Actor>) -> Self {
        Self { middleware, ..self }
    }
}

impl Layer {
    pub fn for_all(actor: Actor) -> Self {
        Self { actor, prefix: String::new(), covers: Covers::All }
    }
}

/// The full paths that some middleware is for.
#[derive(Clone)]
enum Reach {
    Below(String),
    At(String),
}

/// The way from an application to a router.
#[derive(Clone, Default)]
struct Way<'r> {
    prefix: String,
    middleware: Vec<(Reach, &'r Actor)>,
    routers: Vec<Identity>,
    skips_own_prefix: bool,
}

impl Routers {
    pub fn at(&mut self, router: Identity) -> &mut Router {
        self.0.entry(router).or_default()
    }

    /// Makes `copy` start with all that `template` gets, which then is no router itself.
    pub fn copy(&mut self, template: Identity, copy: Identity) {
        self.at(copy).template = Some(template);
    }

    fn fill_copies(&mut self) {
        let templates: BTreeSet<_> = self.0.values().filter_map(|it| it.template).collect();
        let templates: BTreeMap<_, _> =
            templates.iter().filter_map(|it| self.0.remove_entry(it)).collect();
        for copy in self.0.values_mut() {
            if let Some(template) = copy.template.and_then(|it| templates.get(&it)).cloned() {
                copy.routes.splice(..0, template.routes);
                copy.mounts.splice(..0, template.mounts);
                copy.layers.splice(..0, template.layers);
                copy.is_application |= template.is_application;
            }
        }
    }

    /// The routers that lead to `router` and are mounted nowhere, which may be itself.
    pub fn tops_above(&self, router: Identity) -> Vec<Identity> {
        let (mut tops, mut seen, mut open) = (Vec::new(), BTreeSet::from([router]), vec![router]);
        while let Some(inner) = open.pop() {
            let outer = self.0.iter().filter(|it| it.1.mounts.iter().any(|it| it.router == inner));
            let outer: Vec<_> = outer.map(|it| *it.0).collect();
            tops.extend(outer.is_empty().then_some(inner));
            open.extend(outer.into_iter().filter(|&it| seen.insert(it)));
        }
        tops
    }

    /// Adds every route under every way to its router. `join` is how the framework joins paths.
    pub fn finish(mut self, join: fn(&str, &str) -> String, found: &mut Found) {
        self.fill_copies();
        let mounted: BTreeSet<_> =
            self.0.values().flat_map(|it| &it.mounts).map(|it| it.router).collect();
        let tops = self.0.iter().filter(|(id, _)| !mounted.contains(id));
        let mut open: Vec<_> =
            tops.rev().map(|(&id, top)| (id, Way::default(), top.is_application)).collect();
        let mut steps = 0;
        while let Some((id, mut way, is_mounted)) = open.pop().filter(|_| steps < MOST_ROUTES) {
            let Some(router) = self.0.get(&id).filter(|_| !way.routers.contains(&id)) else {
                continue;
            };
            way.routers.push(id);
            if !std::mem::take(&mut way.skips_own_prefix) && !router.prefix.is_empty() {
                way.prefix = join(&way.prefix, &router.prefix);
            }
            for route in &router.routes {
                let path = join(&way.prefix, &route.path);
                let layers = router.layers_at(route.place, &way, join).into_iter();
                let layers = layers.filter(|(reach, _)| reach.has(&path)).map(|it| it.1);
                let middleware = layers.chain(&route.middleware).cloned().collect();
                found.routes.push(Route { path, middleware, is_mounted, ..route.clone() });
            }
            for mount in router.mounts.iter().rev() {
                let mut middleware = router.layers_at(mount.place, &way, join);
                middleware
                    .extend(mount.middleware.iter().map(|it| (Reach::Below(String::new()), it)));
                let prefix = if mount.prefix.is_empty() {
                    way.prefix.clone()
                } else {
                    join(&way.prefix, &mount.prefix)
                };
                let (routers, skips_own_prefix) = (way.routers.clone(), mount.replaces_prefix);
                open.push((
                    mount.router,
                    Way { prefix, middleware, routers, skips_own_prefix },
                    is_mounted,
                ));
            }
            steps += 1 + router.routes.len();
        }
    }
}

impl Router {
    /// What runs on the `way` here, and then before what is registered at `place`.
    fn layers_at<'r>(
        &'r self,
        place: Place,
        way: &Way<'r>,
        join: fn(&str, &str) -> String,
    ) -> Vec<(Reach, &'r Actor)> {
        let own = self.layers.iter().filter(|it| self.is_covered(place, it.covers));
        let own = own.map(|it| {
            let reach =
                if let Covers::LaterAtPath(_) = it.covers { Reach::At } else { Reach::Below };
            (reach(join(&way.prefix, &it.prefix)), &it.actor)
        });
        way.middleware.iter().cloned().chain(own).collect()
    }

    fn is_covered(&self, place: Place, covers: Covers) -> bool {
        match covers {
            Covers::All => true,
            Covers::LaterAtPath(layer) => self.is_covered(place, Covers::Later(layer)),
            Covers::Later(layer) if layer.file == place.file => layer.anchor < place.anchor,
            Covers::Later(layer) => {
                let beside = |it: &Place| it.file == layer.file;
                if let Some(handed) = self.handed_over.iter().copied().rfind(beside) {
                    return layer.anchor < handed.anchor;
                }
                // The order of files is not known, but a layer after routes is likely meant to be last.
                let places = self
                    .routes
                    .iter()
                    .map(|it| it.place)
                    .chain(self.mounts.iter().map(|it| it.place));
                places.filter(beside).all(|it| layer.anchor < it.anchor)
            }
        }
    }
}

impl Reach {
    fn has(&self, path: &str) -> bool {
        match self {
            Self::At(own) => own == path,
            Self::Below(prefix) => {
                let rest = path.strip_prefix(prefix.trim_end_matches(['/', '*']));
                rest.is_some_and(|it| it.is_empty() || it.starts_with('/'))
            }
        }
    }
}
