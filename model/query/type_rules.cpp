#include "model/query/type_rules.h"

#include "model/sql/temporal.h"

namespace joinlens {

namespace {

bool comparesAllOperands(Op op)
{
    return isComparison(op) || op == Op::NotDistinct || op == Op::Between || op == Op::InList;
}

Type arithmeticType(Op op, Type a, Type b, Dialect dialect)
{
    if (op == Op::Add && dialect == Dialect::Ksqldb && (a == Type::Text || b == Type::Text))
        return Type::Text;
    if (op == Op::Subtract && isInstant(a) && (isInstant(b) || b == Type::Text))
        return a == Type::Date && b != Type::Timestamp ? Type::Integer : Type::Interval;
    if (isInstant(a) || isInstant(b))
        return (a == Type::Date || b == Type::Date) && (isNumeric(a) || isNumeric(b)) ? Type::Date : Type::Timestamp;
    if (a == Type::Interval || b == Type::Interval)
        return a == Type::Text || b == Type::Text ? Type::Timestamp : Type::Interval;
    if (a == Type::Decimal || b == Type::Decimal)
        return Type::Decimal;
    return a == Type::Integer && b == Type::Integer ? Type::Integer : Type::Unknown;
}

Type commonTypeOf(const BoundQuery& query, const std::vector<ExprId>& expressions, std::size_t first, std::size_t step)
{
    Type type = query[expressions.back()].type;
    for (std::size_t i = first; i < expressions.size(); i += step)
        type = commonType(type, query[expressions[i]].type);
    return type;
}

Type operationType(const BoundQuery& query, const Operation& operation, const std::vector<ExprId>& operands)
{
    if (isTest(operation.op))
        return Type::Boolean;
    switch (operation.op) {
    case Op::Concat: return Type::Text;
    case Op::BitAnd:
    case Op::BitOr: return Type::Integer;
    case Op::Negate:
    case Op::Collate: return query[operands[0]].type;
    case Op::Cast: return typeNamed(operation.detail);
    case Op::Case: return commonTypeOf(query, operands, 1, 2);
    case Op::SimpleCase: return commonTypeOf(query, operands, 2, 2);
    case Op::Row:
    case Op::Subscript:
    case Op::Field: return Type::Unknown;
    default: return arithmeticType(operation.op, query[operands[0]].type, query[operands[1]].type, query.dialect);
    }
}

// Adding hours to a date gives a timestamp; adding days or months keeps it a date.
Type shiftedType(const BoundQuery& query, const std::vector<ExprId>& arguments)
{
    const auto* unitName = query[arguments[0]].as<Literal>();
    const auto unit = unitName ? unitInterval(unitName->value.view().bytes) : std::nullopt;
    const bool wholeDays = unit && unit->micros % microsPerDay == 0;
    return wholeDays && query[arguments.back()].type == Type::Date ? Type::Date : Type::Timestamp;
}

Type callType(const BoundQuery& query, const Function& function, const std::vector<ExprId>& arguments)
{
    switch (function.result) {
    case ResultRule::First: {
        const Type type = query[arguments[0]].type;
        if (function.expects != Type::Integer || isNumeric(type) || type == Type::Interval)
            return type;
        return type == Type::Boolean ? Type::Integer : Type::Unknown;
    }
    case ResultRule::Last: return shiftedType(query, arguments);
    case ResultRule::Common: return commonTypeOf(query, arguments, function.nulls == NullRule::Choice ? 1 : 0, 1);
    case ResultRule::Fixed: break;
    }
    return function.resultType;
}

}  // namespace

Coercion coercionFor(Type a, Type b, Collation collation)
{
    const auto either = [a, b](const auto& test) { return test(a, b) || test(b, a); };
    const auto loose = [](Type type) { return type == Type::Text || type == Type::Unknown; };
    if (either([&](Type x, Type y) { return isNumeric(x) && loose(y); }))
        return Coercion::Number;
    if (either([&](Type x, Type y) { return isInstant(x) && (loose(y) || y == Type::Timestamp); }))
        return Coercion::Instant;
    if (either([&](Type x, Type y) { return x == Type::Interval || (x == Type::Time && loose(y)); }))
        return Coercion::Duration;
    if (either([](Type x, Type y) { return x == Type::Boolean && y == Type::Text; }))
        return Coercion::Truth;
    if (collation == Collation::Binary)
        return Coercion::None;
    return collation == Collation::NoCase ? Coercion::NoCase : Coercion::RightTrim;
}

Coercion coercionFor(const BoundQuery& query, const std::vector<ExprId>& compared)
{
    const auto isNullLiteral = [](const Expr& expr) {
        return expr.as<Literal>() && expr.as<Literal>()->value.isNull();
    };
    for (std::size_t i = 1; i < compared.size(); ++i) {
        const Expr& a = query[compared[0]];
        const Expr& b = query[compared[i]];
        const bool rightDecides = !a.is(Op::Collate) && (b.is(Op::Collate) || a.collation == Collation::Binary);
        const Coercion coercion = coercionFor(a.type, b.type, rightDecides ? b.collation : a.collation);
        if (coercion != Coercion::None && !isNullLiteral(a) && !isNullLiteral(b))
            return coercion;
    }
    return Coercion::None;
}

Coercion coercionFor(const Expr& expr)
{
    return coercionFor(expr.type, expr.type, expr.collation);
}

std::vector<ExprId> comparedOperands(Op op, const std::vector<ExprId>& operands)
{
    if (comparesAllOperands(op))
        return operands;
    if (op != Op::SimpleCase)
        return {};
    std::vector<ExprId> compared{operands[0]};
    for (std::size_t i = 1; i + 1 < operands.size(); i += 2)
        compared.push_back(operands[i]);
    return compared;
}

ExprId addOperation(BoundQuery& query, Operation operation, std::vector<ExprId> operands, SourceRange range,
                    bool implied)
{
    if (comparesAllOperands(operation.op))
        operation.coercion = coercionFor(query, operands);
    else
        operation.coercion = coercionFor(query, comparedOperands(operation.op, operands));
    const Type type = operationType(query, operation, operands);
    const Collation collation = operation.op == Op::Collate ? collationNamed(operation.detail) : Collation::Binary;
    return query.add({std::move(operation), std::move(operands), range, type, collation, implied});
}

ExprId addCall(BoundQuery& query, Call call, std::vector<ExprId> operands, SourceRange range)
{
    const std::vector<ExprId> arguments(operands.begin(), operands.begin() + call.argumentCount);
    Type type = Type::Unknown;
    if (call.function) {
        type = callType(query, *call.function, arguments);
        if (call.function->nulls == NullRule::NullIf)
            call.coercion = coercionFor(query, arguments);
    }
    return query.add({std::move(call), std::move(operands), range, type});
}

ExprId addColumn(BoundQuery& query, ColumnRef column, SourceRange range, bool implied)
{
    return query.add({column, {}, range, query[column].type, query[column].collation, implied});
}

ExprId addMergedKey(BoundQuery& query, JoinId join, ExprId left, ExprId right, SourceRange range)
{
    const Type type = commonType(query[left].type, query[right].type);
    return query.add({MergedKey{join}, {left, right}, range, type, query[left].collation, true});
}

}  // namespace joinlens
