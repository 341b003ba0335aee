#include "model/base/memory_budget.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <utility>

namespace joinlens {
namespace {

constexpr std::int64_t noLimit = INT64_MAX / 2;
thread_local MemoryBudget* budgetOfThread = nullptr;

std::size_t usableMemory()
{
    auto usable = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
    for (const int resource : {RLIMIT_DATA, RLIMIT_AS}) {
        if (rlimit limit{}; getrlimit(resource, &limit) == 0)
            usable = std::min<std::size_t>(usable, limit.rlim_cur);
    }
    for (const char* container : {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
        if (std::size_t limit = 0; std::ifstream(container) >> limit)
            usable = std::min(usable, limit);
    }
    return usable;
}

}  // namespace

std::size_t defaultMemoryBudget()
{
    static const std::size_t budget = usableMemory() / 2;
    return budget;
}

MemoryBudget::MemoryBudget(std::size_t bytes)
    : m_size(std::min<std::size_t>(bytes, noLimit)), m_left(static_cast<std::int64_t>(m_size)), m_use(this)
{
}

MemoryBudget::~MemoryBudget() = default;

MemoryBudget::Loan::Loan(MemoryBudget* budget) : m_own(std::exchange(budgetOfThread, budget)) {}

MemoryBudget::Loan::~Loan()
{
    budgetOfThread = m_own;
}

MemoryBudget* MemoryBudget::current()
{
    return budgetOfThread;
}

std::int64_t MemoryBudget::room()
{
    return budgetOfThread != nullptr ? budgetOfThread->m_left.load() : noLimit;
}

bool MemoryBudget::hasRoom(std::size_t bytes)
{
    return std::cmp_less_equal(bytes, room());
}

void MemoryBudget::requireRoom(std::size_t bytes)
{
    if (!hasRoom(bytes))
        throw std::bad_alloc();
}

void MemoryBudget::take(std::size_t bytes)
{
    if (budgetOfThread != nullptr)
        budgetOfThread->m_left -= static_cast<std::int64_t>(bytes);
}

void MemoryBudget::giveBack(std::size_t bytes)
{
    if (budgetOfThread != nullptr)
        budgetOfThread->m_left += static_cast<std::int64_t>(bytes);
}

}  // namespace joinlens
