#include "model/sql/operators.h"

#include "model/base/ids.h"
#include "model/base/text.h"

#include <algorithm>
#include <array>

namespace joinlens {

bool isComparison(Op op)
{
    return contains(std::array{Op::Equal, Op::NotEqual, Op::Less, Op::LessOrEqual, Op::Greater, Op::GreaterOrEqual},
                    op);
}

bool isPatternTest(Op op)
{
    return contains(std::array{Op::Like, Op::ILike, Op::SimilarTo, Op::MatchesRegex}, op);
}

bool isArithmetic(Op op)
{
    return contains(
        std::array{Op::Add, Op::Subtract, Op::Multiply, Op::Divide, Op::Modulo, Op::Negate, Op::BitAnd, Op::BitOr}, op);
}

bool isTest(Op op)
{
    constexpr std::array others = {Op::And,     Op::Or,         Op::Not,         Op::NotDistinct,
                                   Op::Between, Op::InList,     Op::IsNull,      Op::IsTrue,
                                   Op::IsFalse, Op::AnyElement, Op::AllElements, Op::IsPresent};
    return isComparison(op) || isPatternTest(op) || contains(others, op);
}

Op mirrored(Op comparison)
{
    switch (comparison) {
    case Op::Less: return Op::Greater;
    case Op::LessOrEqual: return Op::GreaterOrEqual;
    case Op::Greater: return Op::Less;
    case Op::GreaterOrEqual: return Op::LessOrEqual;
    default: return comparison;
    }
}

Op opposite(Op comparison)
{
    switch (comparison) {
    case Op::Equal: return Op::NotEqual;
    case Op::NotEqual: return Op::Equal;
    case Op::Less: return Op::GreaterOrEqual;
    case Op::LessOrEqual: return Op::Greater;
    case Op::Greater: return Op::LessOrEqual;
    default: return Op::Less;
    }
}

std::string_view infixSymbol(Op op)
{
    switch (op) {
    case Op::And: return "AND";
    case Op::Or: return "OR";
    case Op::Equal: return "=";
    case Op::NotEqual: return "<>";
    case Op::Less: return "<";
    case Op::LessOrEqual: return "<=";
    case Op::Greater: return ">";
    case Op::GreaterOrEqual: return ">=";
    case Op::NotDistinct: return "IS NOT DISTINCT FROM";
    case Op::Add: return "+";
    case Op::Subtract: return "-";
    case Op::Multiply: return "*";
    case Op::Divide: return "/";
    case Op::Modulo: return "%";
    case Op::BitAnd: return "&";
    case Op::BitOr: return "|";
    case Op::Concat: return "||";
    default: return "";
    }
}

std::string_view joinKindName(JoinKind kind)
{
    switch (kind) {
    case JoinKind::Left: return "left";
    case JoinKind::Right: return "right";
    case JoinKind::Full: return "full";
    case JoinKind::Cross: return "cross";
    case JoinKind::Inner: break;
    }
    return "inner";
}

std::string joinKeyword(JoinKind kind)
{
    return asciiUpper(joinKindName(kind));
}

std::string setOpKeyword(SetOp op, bool all)
{
    std::string keyword = "UNION";
    if (op != SetOp::Union)
        keyword = op == SetOp::Intersect ? "INTERSECT" : "EXCEPT";
    return all ? keyword + " ALL" : keyword;
}

bool holdsFor(Op comparison, int order)
{
    switch (comparison) {
    case Op::NotEqual: return order != 0;
    case Op::Less: return order < 0;
    case Op::LessOrEqual: return order <= 0;
    case Op::Greater: return order > 0;
    case Op::GreaterOrEqual: return order >= 0;
    default: return order == 0;
    }
}

}  // namespace joinlens
