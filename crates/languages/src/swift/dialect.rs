//! The words of Swift.

use codefathom_model::{DeclKind, Flags};

use crate::Dialect;

pub const DIALECT: Dialect = Dialect {
    name: "swift",
    keywords: "Any Self _ as associatedtype await break case catch class continue default defer \
        deinit do else enum extension fallthrough false fileprivate for func guard if import in \
        init inout internal is let nil operator private protocol public repeat rethrows return \
        self static struct subscript super switch throw throws true try typealias var where while",
    hooks: "CodingKeys appendInterpolation appendLiteral buildArray buildBlock buildEither \
        buildExpression buildFinalResult buildLimitedAvailability buildOptional buildPartialBlock \
        callAsFunction deinit dynamicallyCall main/0 projectedValue subscript wrappedValue",
    overridable: "allCases debugDescription description encode errorDescription hash id rawValue",
    markers: "AnyObject CaseIterable Codable Comparable Decodable Encodable Equatable Error \
        Hashable Identifiable Sendable",
    inert: "MainActor Sendable available discardableResult dynamicMemberLookup frozen inlinable \
        inline nonobjc preconcurrency propertyWrapper resultBuilder usableFromInline",
    may_override_unmarked: |it| {
        !it.flags.contains(Flags::PRIVATE) && it.kind != DeclKind::EnumMember
    },
    ..Dialect::PLAIN
};
