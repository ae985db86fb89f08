//! ASP.NET Core: minimal APIs and hubs.
//!
//! Its namespaces are mostly imported by the SDK or for a whole project, so a name that the project
//! does not declare is taken for the framework's.

use super::{
    family::Family,
    join_loosely,
    routers::{Layer, Mount, Routers},
};
use crate::{
    Actor, Found, Framework, Reading, Route, Topic,
    view::{Call, File, Identity, Value},
};

pub(crate) static MINIMAL_APIS: Framework = Framework {
    name: "asp.net",
    topic: Topic::Routes,
    languages: &["csharp"],
    cues: &["WebApplication", "IEndpointRouteBuilder", "RouteGroupBuilder", "UseEndpoints"],
    reading: Reading::Joined(read_endpoints),
};

pub(super) const METHODS: &[&str] = &["Delete", "Get", "Head", "Options", "Patch", "Post", "Put"];

const BUILDERS: Family = Family {
    modules: &["", "Microsoft.AspNetCore.Builder.", "Microsoft.AspNetCore.Routing."],
    applications: &[
        "WebApplication()",
        "WebApplication.Create()",
        "WebApplication.CreateBuilder().Build()",
        "WebApplication.CreateEmptyBuilder().Build()",
        "WebApplication.CreateSlimBuilder().Build()",
        "WebApplicationBuilder().Build()",
        "IApplicationBuilder()",
    ],
    routers: &["IEndpointRouteBuilder()", "RouteGroupBuilder()"],
    deriving: &["MapGroup"],
    chained: &[
        "AddEndpointFilter",
        "AddEndpointFilterFactory",
        "AllowAnonymous",
        "CacheOutput",
        "DisableAntiforgery",
        "ExcludeFromDescription",
        "HasApiVersion",
        "MapToApiVersion",
        "NewVersionedApi",
        "ProducesProblem",
        "RequireAuthorization",
        "RequireCors",
        "RequireHost",
        "RequireRateLimiting",
        "UseAuthentication",
        "UseAuthorization",
        "UseCors",
        "UseRouting",
        "WithApiVersionSet",
        "WithDescription",
        "WithDisplayName",
        "WithGroupName",
        "WithMetadata",
        "WithName",
        "WithOpenApi",
        "WithSummary",
        "WithTags",
    ],
    lending: &["UseEndpoints"],
};

fn read_endpoints(files: &[File], found: &mut Found) {
    let mut routers = Routers::default();
    for call in files.iter().flat_map(|it| it.calls()) {
        let is_known = call.name().starts_with("Map")
            || matches!(call.name(), "UseMiddleware" | "AddEndpointFilter");
        let Some(receiver) =
            call.receiver().filter(|_| is_known && call.callee().target().is_none())
        else {
            continue;
        };
        for builder in BUILDERS.resolve(receiver, &mut routers) {
            register(call, builder, &mut routers);
        }
    }
    routers.finish(join_loosely, found);
}

fn register(call: Call, builder: Identity, routers: &mut Routers) -> Option<()> {
    let builder = routers.at(builder);
    let class = call.callee().type_arguments().pop().map(Value::actor);
    let handler = |position| Some(call.passed(position, "handler")?.actor());
    let path = || Some(call.passed(0, "pattern")?.text());
    let (methods, handler) = match call.name() {
        "UseMiddleware" | "AddEndpointFilter" => {
            let actor = class.or_else(|| handler(0))?;
            builder.layers.push(Layer::for_all(actor));
            return Some(());
        }
        "MapGroup" => {
            let prefix = call.passed(0, "prefix")?.text();
            builder.mounts.push(Mount::new(call, call.value().identity(), prefix));
            return Some(());
        }
        "MapHub" => (vec!["WS".to_owned()], class?),
        "MapHealthChecks" => {
            (vec!["ANY".to_owned()], Actor { name: "HealthChecks".to_owned(), symbol: None })
        }
        "Map" => (vec!["ANY".to_owned()], handler(1)?),
        "MapMethods" => {
            let listed = call.passed(1, "httpMethods")?.items().into_iter();
            let named = |it: Value| {
                it.fixed_text().or(it.name().filter(|it| METHODS.contains(it)).map(str::to_owned))
            };
            (listed.map(|it| named(it).unwrap_or("ANY".to_owned())).collect(), handler(2)?)
        }
        name => (
            vec![name.strip_prefix("Map").filter(|it| METHODS.contains(it))?.to_owned()],
            handler(1)?,
        ),
    };
    let path = path()?;
    builder
        .routes
        .extend(methods.iter().map(|it| Route::new(call, it, path.clone(), handler.clone())));
    Some(())
}
