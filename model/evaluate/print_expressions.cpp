#include "model/evaluate/sql_printer.h"
#include "model/query/type_rules.h"
#include "model/sql/text.h"

#include <fmt/core.h>

namespace joinlens {

namespace {

// SQLite's parser gives up at about 30 nested calls, and at 1,000 terms.
constexpr int deepestInPlace = 8;
constexpr std::size_t mostTermsInPlace = 100;

std::string castSql(const std::string& sql, Type type)
{
    return fmt::format("jl_cast({}, {})", sql, static_cast<int>(type));
}

// The number of decimal places that sums and products of literals have.
std::optional<int> exactScale(const BoundQuery& query, ExprId id, int depth = 0)
{
    const Expr& expr = query[id];
    if (const auto* literal = expr.as<Literal>(); literal && literal->value.view().isNumber()) {
        const std::string digits = sqlLiteral(literal->value.view());
        const std::size_t point = digits.find('.');
        if (digits.find('e') != std::string::npos)
            return std::nullopt;
        return point == std::string::npos ? 0 : static_cast<int>(digits.size() - point - 1);
    }
    if (depth > deepestInPlace
        || !(expr.is(Op::Add) || expr.is(Op::Subtract) || expr.is(Op::Multiply) || expr.is(Op::Negate)))
        return std::nullopt;
    int scale = 0;
    for (const ExprId operand : expr.operands) {
        const std::optional<int> more = exactScale(query, operand, depth + 1);
        if (!more)
            return std::nullopt;
        scale = expr.is(Op::Multiply) ? scale + *more : std::max(scale, *more);
    }
    return scale;
}

// The numbers in VARCHAR(10) or DECIMAL(8,2).
std::vector<std::int64_t> typeParameters(std::string_view type)
{
    std::vector<std::int64_t> numbers;
    for (std::size_t at = type.find('('); at != std::string_view::npos && at + 1 < type.size();) {
        const std::size_t end = type.find_first_of(",)", at + 1);
        if (const auto number = parseNumber(type.substr(at + 1, end - at - 1)))
            numbers.push_back(number->integer);
        at = end;
    }
    return numbers;
}

}  // namespace

SqlError cannotRun(const std::string& why, SourceRange range)
{
    return {"cannot-run", why, range};
}

std::string literalSql(ValueView value)
{
    if (value.kind == ValueKind::Real)
        return fmt::format("jl_real('{}')", sqlLiteral(value));
    if (value.isText() && value.bytes.find('\0') != std::string_view::npos)
        return fmt::format("(CAST({} AS TEXT) || '')", sqlLiteral({ValueKind::Blob, 0, 0, value.bytes}));
    return value.integer < 0 ? "(" + sqlLiteral(value) + ")" : sqlLiteral(value);
}

std::string coercedSql(std::string sql, Type type, Coercion coercion)
{
    const auto to = [&](Type target) { return fmt::format("jl_coerce({}, {})", sql, static_cast<int>(target)); };
    switch (coercion) {
    case Coercion::Number: return isNumeric(type) ? sql : "jl_number(" + sql + ")";
    case Coercion::Instant: return to(Type::Timestamp);
    case Coercion::Truth: return to(Type::Boolean);
    case Coercion::Duration: return "jl_duration(" + sql + ")";
    case Coercion::NoCase: return "jl_nocase(" + sql + ")";
    case Coercion::RightTrim: return "rtrim(" + sql + ")";
    case Coercion::None: break;
    }
    return sql;
}

std::string SqlPrinter::expression(ExprId id)
{
    const Expr& expr = m_query[id];
    if (std::optional<std::string> sql = m_sources.known(id))
        return *sql;
    const bool tooDeep =
        m_depth >= (expr.as<Subquery>() ? 3 : deepestInPlace) && (expr.hasSubquery || !expr.operands.empty());
    if (auto sql = tooDeep && m_blockDepth == 0 ? m_sources.computedAhead(Op::Row, {id}) : std::nullopt)
        return *sql;
    ++m_depth;
    std::string sql = computed(id);
    --m_depth;
    return sql;
}

std::string SqlPrinter::computed(ExprId id)
{
    const Expr& expr = m_query[id];
    if (const auto* literal = expr.as<Literal>())
        return literalSql(literal->value.view());
    if (const auto* column = expr.as<ColumnRef>())
        return fmt::format("r{}.c{}", indexOf(column->relation), column->column);
    if (const auto* opaque = expr.as<Opaque>())
        throw cannotRun(opaque->obstacle, expr.range);
    if (const auto* parameter = expr.as<Parameter>()) {
        if (expr.operands.empty()) {
            const std::string set = fmt::format("SET {} = 1;", parameter->name);
            throw SqlError("parameter-not-set",
                           fmt::format("To run this, give {} a value before the query: {}", parameter->name, set),
                           expr.range, {{"Give it a value", {{{0, 0}, set + "\n"}}}});
        }
        return expression(expr.operands[0]);
    }
    if (expr.as<MergedKey>())
        return fmt::format("coalesce({}, {})", expression(expr.operands[0]), expression(expr.operands[1]));
    if (expr.as<Call>())
        return call(expr, false);
    return expr.as<Subquery>() ? subquery(expr) : operation(id);
}

std::string SqlPrinter::coerced(ExprId id, Coercion coercion)
{
    return coercedSql(expression(id), m_query[id].type, coercion);
}

std::string SqlPrinter::asTruth(ExprId id)
{
    return m_query[id].type == Type::Text ? castSql(expression(id), Type::Boolean) : expression(id);
}

std::string SqlPrinter::asText(ExprId id)
{
    const Type type = m_query[id].type;
    if (type == Type::Boolean)
        return fmt::format("CASE {} WHEN 1 THEN 'true' WHEN 0 THEN 'false' END", expression(id));
    if (type == Type::Decimal && m_query.dialect == Dialect::Ksqldb)
        return "jl_java_double(" + expression(id) + ")";
    return type == Type::Decimal || type == Type::Unknown ? castSql(expression(id), Type::Text) : expression(id);
}

// A branch of CASE or COALESCE, as the type that the whole has.
std::string SqlPrinter::converted(ExprId id, Type type)
{
    const Type own = m_query[id].type;
    const bool differs = own != type && (own == Type::Text || own == Type::Date) && type != Type::Unknown;
    return differs ? fmt::format("jl_coerce({}, {})", expression(id), static_cast<int>(type)) : expression(id);
}

std::string SqlPrinter::junction(Op op, const std::vector<ExprId>& terms)
{
    if (terms.empty())
        return "1";
    std::vector<std::string> parts;
    const std::size_t size =
        terms.size() <= mostTermsInPlace ? 1 : std::max(mostTermsInPlace, (terms.size() - 1) / mostTermsInPlace + 1);
    for (std::size_t first = 0; first < terms.size(); first += size) {
        if (size == 1) {
            parts.push_back(asTruth(terms[first]));
            continue;
        }
        const auto begin = terms.begin() + static_cast<std::ptrdiff_t>(first);
        const std::vector<ExprId> some(begin,
                                       begin + static_cast<std::ptrdiff_t>(std::min(size, terms.size() - first)));
        const auto ahead = m_blockDepth == 0 ? m_sources.computedAhead(op, some) : std::nullopt;
        parts.push_back(ahead ? *ahead : junction(op, some));
    }
    return "(" + joined(parts, op == Op::And ? " AND " : " OR ") + ")";
}

std::string SqlPrinter::operation(ExprId id)
{
    const Expr& expr = m_query[id];
    const Op op = expr.as<Operation>()->op;
    switch (op) {
    case Op::And:
    case Op::Or: return junction(op, expr.operands);
    case Op::Not: return "(NOT " + asTruth(expr.operands[0]) + ")";
    case Op::IsNull: return "(" + expression(expr.operands[0]) + " IS NULL)";
    case Op::IsTrue: return "(" + asTruth(expr.operands[0]) + " IS TRUE)";
    case Op::IsFalse: return "(" + asTruth(expr.operands[0]) + " IS FALSE)";
    case Op::Concat: return fmt::format("({} || {})", asText(expr.operands[0]), asText(expr.operands[1]));
    case Op::Case:
    case Op::SimpleCase: return caseExpression(expr);
    case Op::Cast: return cast(expr);
    case Op::Collate: return expression(expr.operands[0]);
    case Op::Row: throw cannotRun("A row of values can be run only where it is compared.", expr.range);
    case Op::Subscript:
    case Op::Field: return member(expr);
    default: break;
    }
    if (!isTest(op))
        return arithmetic(id);
    // In ksqlDB a comparison with NULL is false, not unknown.
    return m_query.dialect == Dialect::Ksqldb ? "coalesce(" + test(expr) + ", 0)" : "(" + test(expr) + ")";
}

std::string SqlPrinter::member(const Expr& expr)
{
    if (m_query.dialect != Dialect::Ksqldb)
        throw cannotRun("Arrays are analysed, but can be run only in ksqlDB's dialect.", expr.range);
    const std::string name = literalSql(ValueView::ofText(expr.as<Operation>()->detail));
    return fmt::format("jl_member({}, {})", expression(expr.operands[0]),
                       expr.is(Op::Field) ? name : expression(expr.operands[1]));
}

std::string SqlPrinter::test(const Expr& expr)
{
    const Operation& node = *expr.as<Operation>();
    const auto operand = [&](std::size_t i) { return coerced(expr.operands[i], node.coercion); };
    if (isComparison(node.op) || node.op == Op::NotDistinct)
        return fmt::format("{} {} {}", operand(0), infixSymbol(node.op), operand(1));
    if (node.op == Op::Between)
        return fmt::format("{} BETWEEN {} AND {}", operand(0), operand(1), operand(2));
    return node.op == Op::InList ? inList(expr) : pattern(expr);
}

std::string SqlPrinter::pattern(const Expr& expr)
{
    const bool foldCase = expr.is(Op::ILike);
    const auto operand = [&](std::size_t i) {
        return foldCase ? "jl_lower(" + asText(expr.operands[i]) + ")" : asText(expr.operands[i]);
    };
    if (expr.is(Op::MatchesRegex))
        return fmt::format("jl_regexp({}, {})", operand(0), operand(1));
    std::string escape = m_query.dialect == Dialect::Ksqldb ? "''" : "'\\'";
    if (expr.operands.size() > 2)
        escape = operand(2);
    if (expr.is(Op::SimilarTo))
        return fmt::format("jl_similar({}, {}, {})", operand(0), operand(1), escape);
    return fmt::format("{} LIKE {}{}", operand(0), operand(1), escape == "''" ? "" : " ESCAPE " + escape);
}

std::string SqlPrinter::inList(const Expr& expr)
{
    const Coercion coercion = expr.as<Operation>()->coercion;
    const std::string value = coerced(expr.operands[0], coercion);
    const auto isLiteral = [this](ExprId id) { return m_query[id].as<Literal>() != nullptr; };
    if (expr.operands.size() > mostTermsInPlace
        && std::all_of(expr.operands.begin() + 1, expr.operands.end(), isLiteral)) {
        Column members;
        for (std::size_t i = 1; i < expr.operands.size(); ++i)
            members.append(m_query[expr.operands[i]].as<Literal>()->value.view());
        const std::string table = m_sources.lend(tableOf({viewOf(std::move(members))}, expr.operands.size() - 1));
        return fmt::format("{} IN (SELECT {} FROM {})", value, coercedSql("c0", Type::Unknown, coercion), table);
    }
    std::vector<std::string> members;
    for (std::size_t i = 1; i < expr.operands.size(); ++i)
        members.push_back(coerced(expr.operands[i], coercion));
    return fmt::format("{} IN ({})", value, joined(members, ", "));
}

std::string SqlPrinter::caseExpression(const Expr& expr)
{
    const bool simple = expr.is(Op::SimpleCase);
    const Coercion coercion = expr.as<Operation>()->coercion;
    std::string sql = simple ? "CASE " + coerced(expr.operands[0], coercion) : "CASE";
    for (std::size_t i = simple ? 1 : 0; i + 1 < expr.operands.size(); i += 2) {
        sql += " WHEN " + (simple ? coerced(expr.operands[i], coercion) : asTruth(expr.operands[i]));
        sql += " THEN " + converted(expr.operands[i + 1], expr.type);
    }
    return sql + " ELSE " + converted(expr.operands.back(), expr.type) + " END";
}

std::string SqlPrinter::arithmetic(ExprId id)
{
    const Expr& expr = m_query[id];
    const Op op = expr.as<Operation>()->op;
    const auto temporal = [this](ExprId operand) {
        return isInstant(m_query[operand].type) || m_query[operand].type == Type::Interval;
    };
    if (std::ranges::any_of(expr.operands, temporal))
        return dateArithmetic(expr);
    const std::string a = expression(expr.operands[0]);
    if (op == Op::Negate)
        return "(- " + a + ")";
    const std::string b = expression(expr.operands[1]);
    if (op == Op::Modulo)
        return fmt::format("jl_mod({}, {})", a, b);
    // A decimal can be stored as an integer, and must not be divided as one.
    const bool decimal = expr.type == Type::Decimal;
    const std::string sql = fmt::format("({}{} {} {})", a, op == Op::Divide && decimal ? " * 1.0" : "",
                                        expr.type == Type::Text ? "||" : infixSymbol(op), b);
    if (!decimal || expr.relationMask != 0 || expr.hasSubquery)
        return sql;
    if (const std::optional<int> scale = exactScale(m_query, id))
        return fmt::format("jl_exact({}, {})", sql, *scale);
    return op == Op::Divide ? "jl_tidy(" + sql + ")" : sql;
}

std::string SqlPrinter::dateArithmetic(const Expr& expr)
{
    const Op op = expr.as<Operation>()->op;
    if (op == Op::Negate)
        return fmt::format("jl_scale({}, -1)", expression(expr.operands[0]));
    ExprId first = expr.operands[0];
    ExprId second = expr.operands[1];
    const Type firstType = m_query[first].type;
    if ((op == Op::Add && (isInstant(m_query[second].type) || m_query[second].type == Type::Text)
         && !isInstant(firstType))
        || (op == Op::Multiply && firstType != Type::Interval))
        std::swap(first, second);
    const std::string a = expression(first);
    const std::string b = expression(second);
    if (op == Op::Multiply || op == Op::Divide)
        return fmt::format("jl_scale({}, {}{})", a, op == Op::Divide ? "1.0 / " : "", b);
    if (op != Op::Add && op != Op::Subtract)
        throw cannotRun(fmt::format("{} cannot be applied to a date or an interval.", infixSymbol(op)), expr.range);
    if (isInstant(m_query[first].type) && !isInstant(expr.type))
        return fmt::format("{}({}, {})", expr.type == Type::Integer ? "jl_datediff" : "jl_between", a, b);
    const std::string sql = fmt::format("jl_shift({}, {}, {})", a, b, op == Op::Add ? 1 : -1);
    return expr.type == Type::Date ? castSql(sql, Type::Date) : sql;
}

std::string SqlPrinter::cast(const Expr& expr)
{
    const std::string& declared = expr.as<Operation>()->detail;
    const std::vector<std::int64_t> size = typeParameters(declared);
    if (expr.type == Type::Unknown || expr.type == Type::Structured)
        throw cannotRun(fmt::format("A cast to {} is analysed, but cannot be run.", declared), expr.range);
    std::string operand = expr.type == Type::Text ? asText(expr.operands[0]) : expression(expr.operands[0]);
    if (expr.type == Type::Integer && m_query.dialect == Dialect::Ksqldb
        && m_query[expr.operands[0]].type == Type::Decimal)
        operand = "jl_trunc(" + operand + ")";
    const std::string sql = castSql(operand, expr.type);
    if (expr.type == Type::Text && !size.empty())
        return fmt::format("jl_left({}, {})", sql, size[0]);
    if (expr.type == Type::Decimal && !size.empty() && !declared.starts_with("FLOAT"))
        return fmt::format("jl_round({}, {})", sql, size.size() > 1 ? size[1] : 0);
    return sql;
}

std::string SqlPrinter::presortedAggregate(ExprId id)
{
    return call(m_query[id], true);
}

std::string SqlPrinter::call(const Expr& expr, bool presorted)
{
    const Call& node = *expr.as<Call>();
    const CallClauses& clauses = *node.clauses;
    const std::string name = asciiUpper(clauses.name);
    if (!node.function)
        throw cannotRun(fmt::format("The function {} with {} is not known, so it cannot be run.", name,
                                    counted(node.argumentCount, "argument")),
                        expr.range);
    if (node.function->runAs.empty())
        throw cannotRun(fmt::format("{} is analysed, but cannot be run.", name), expr.range);
    if (clauses.ignoreNulls || (!clauses.orderBy.empty() && !presorted) || (clauses.distinct && clauses.window)) {
        const char* what = clauses.ignoreNulls ? "IGNORE NULLS" : (clauses.distinct ? "DISTINCT" : "ORDER BY");
        throw cannotRun(fmt::format("{} in this call of {} is analysed, but cannot be run.", what, name), expr.range);
    }

    const Function& function = *node.function;
    const bool durations = function.kind == FunctionKind::Aggregate && node.argumentCount == 1 && !node.is("count")
                           && m_query[expr.operands[0]].type == Type::Interval;
    std::vector<std::string> arguments;
    for (int i = 0; i < node.argumentCount; ++i) {
        const ExprId argument = expr.operands[i];
        if (node.is("array") || node.is("struct") || node.is("map"))
            arguments.push_back(
                fmt::format("jl_json({}, {})", expression(argument), static_cast<int>(m_query[argument].type)));
        else if (function.result == ResultRule::Common && !(node.is("if") && i == 0))
            arguments.push_back(converted(argument, expr.type));
        else if (durations || (clauses.distinct && node.is("count")))
            arguments.push_back(coerced(argument, coercionFor(m_query[argument])));
        else
            arguments.push_back(function.nulls == NullRule::NeverNull || (i == 0 && function.expects == Type::Text)
                                    ? asText(argument)
                                    : expression(argument));
    }
    if (node.is("nullif") && node.coercion != Coercion::None)
        return fmt::format("iif({} = {}, NULL, {})", coerced(expr.operands[0], node.coercion),
                           coerced(expr.operands[1], node.coercion), arguments[0]);
    if (function.runAs == "coalesce" && arguments.size() == 1)
        return arguments[0];
    if (node.is("random"))
        return "(random() / 18446744073709551616.0 + 0.5)";

    // SQLite takes no separator after DISTINCT, so commas are hidden while it joins the values with its own.
    const bool distinctList = clauses.distinct && arguments.size() == 2 && node.is("string_agg");
    const std::string list =
        distinctList ? fmt::format("replace({}, ',', char(31))", arguments[0]) : joined(arguments, ", ");
    std::string sql = fmt::format("{}({}{})", function.runAs, clauses.distinct ? "DISTINCT " : "", list);
    if (clauses.filter)
        sql += " FILTER (WHERE " + asTruth(*clauses.filter) + ")";
    if (clauses.window)
        sql += " OVER (" + window(*clauses.window) + ")";
    if (distinctList)
        return fmt::format("replace(replace({}, ',', {}), char(31), ',')", sql, arguments[1]);
    if (node.is("sum") && m_query.dialect == Dialect::Ksqldb)
        return "coalesce(" + sql + ", 0)";
    if (node.is("timestampadd"))
        return castSql(sql, expr.type);
    return durations ? "jl_interval(" + sql + ")" : sql;
}

std::string SqlPrinter::sortKeys(const std::vector<SortKey>& keys)
{
    std::vector<std::string> parts;
    for (const SortKey& key : keys) {
        // A bare number would be read as a position.
        if (!m_query[key.expr].as<Literal>())
            parts.push_back(fmt::format("{} {} NULLS {}", coerced(key.expr, coercionFor(m_query[key.expr])),
                                        key.descending ? "DESC" : "ASC", key.nullsFirst ? "FIRST" : "LAST"));
    }
    return parts.empty() ? "" : " ORDER BY " + joined(parts, ", ");
}

std::string SqlPrinter::window(const Window& window)
{
    std::vector<std::string> keys;
    for (const ExprId key : window.partitionBy)
        keys.push_back(coerced(key, coercionFor(m_query[key])));
    std::string sql = (keys.empty() ? "" : "PARTITION BY " + joined(keys, ", ")) + sortKeys(window.orderBy);
    std::vector<std::string> bounds;
    for (const FrameBound& bound : window.frameBounds) {
        if (bound.offset && window.frameUnit == "RANGE"
            && !(window.orderBy.size() == 1 && isNumeric(m_query[window.orderBy[0].expr].type)))
            throw cannotRun("RANGE with an offset can be run only over one number.", m_query[*bound.offset].range);
        bounds.push_back(bound.offset ? expression(*bound.offset) + " " + bound.keywords : bound.keywords);
    }
    if (!bounds.empty())
        sql += fmt::format(" {} BETWEEN {} {}", window.frameUnit, joined(bounds, " AND "), window.frameExclusion);
    return sql;
}

}  // namespace joinlens
