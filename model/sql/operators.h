#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace joinlens {

/// Forms such as NOT IN and IS NOT NULL are `Not` around the plain form.
enum class Op : std::uint8_t {
    And,  // And and Or take any number of operands.
    Or,
    Not,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    NotDistinct,
    Between,
    InList,
    IsNull,
    IsTrue,
    IsFalse,
    Like,  // value, pattern[, escape]
    ILike,
    SimilarTo,
    MatchesRegex,
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
    Negate,
    BitAnd,
    BitOr,
    Concat,
    Case,        // (when, then)..., else
    SimpleCase,  // subject, (when, then)..., else
    Cast,
    Collate,
    Row,
    Subscript,
    Field,
};

inline bool isComparison(Op op)
{
    return op >= Op::Equal && op <= Op::GreaterOrEqual;
}

/// Whether it yields TRUE, FALSE or UNKNOWN.
inline bool isTest(Op op)
{
    return op <= Op::MatchesRegex;
}

/// The comparison that holds with the operands exchanged.
Op mirrored(Op comparison);
/// The comparison that is TRUE where this one is FALSE.
Op opposite(Op comparison);
/// For operators that stand between their operands; empty for the others.
std::string_view infixSymbol(Op op);

enum class JoinKind : std::uint8_t { Inner, Left, Right, Full, Cross };
enum class Side : std::uint8_t { Left, Right };

inline Side otherSide(Side side)
{
    return side == Side::Left ? Side::Right : Side::Left;
}

/// Whether rows of this side that have no partner are kept.
inline bool preserves(JoinKind kind, Side side)
{
    return kind == JoinKind::Full || kind == (side == Side::Left ? JoinKind::Left : JoinKind::Right);
}

inline bool isOuter(JoinKind kind)
{
    return preserves(kind, Side::Left) || preserves(kind, Side::Right);
}

/// "left"
std::string_view joinKindName(JoinKind kind);
/// "LEFT"
std::string joinKeyword(JoinKind kind);

enum class SetOp : std::uint8_t { Union, Intersect, Except };
/// "UNION ALL"
std::string setOpKeyword(SetOp op, bool all);

/// IN is `= ANY`.
enum class SubqueryKind : std::uint8_t { Scalar, Exists, Any, All };

}  // namespace joinlens
