#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>

namespace joinlens {

/// Half of what the machine, its container and its limits let this process use.
std::size_t defaultMemoryBudget();

/// While it lives, what this thread allocates through `Budgeted` or SQLite, less what it frees, stays under a limit.
class MemoryBudget {
public:
    explicit MemoryBudget(std::size_t bytes);
    ~MemoryBudget();
    MemoryBudget(const MemoryBudget&) = delete;
    MemoryBudget& operator=(const MemoryBudget&) = delete;

    /// While it lives, this thread draws on the budget of another, for which it works.
    class Loan {
    public:
        explicit Loan(MemoryBudget* budget);
        ~Loan();
        Loan(const Loan&) = delete;
        Loan& operator=(const Loan&) = delete;

    private:
        MemoryBudget* m_own;
    };

    std::size_t size() const { return m_size; }
    /// Null if this thread has none.
    static MemoryBudget* current();

    /// What is left of this thread's. Negative if it is overdrawn.
    static std::int64_t room();
    static bool hasRoom(std::size_t bytes);
    /// Throws `std::bad_alloc` if there is none.
    static void requireRoom(std::size_t bytes);
    static void take(std::size_t bytes);
    static void giveBack(std::size_t bytes);

private:
    std::size_t m_size;
    std::atomic<std::int64_t> m_left;
    Loan m_use;
};

/// An allocator for what grows with the rows of a query.
template <typename T>
struct Budgeted {
    using value_type = T;

    Budgeted() = default;
    template <typename Other>
    Budgeted(const Budgeted<Other>& /*other*/)
    {
    }

    T* allocate(std::size_t count)
    {
        MemoryBudget::requireRoom(count * sizeof(T));
        T* items = std::allocator<T>().allocate(count);
        MemoryBudget::take(count * sizeof(T));
        return items;
    }
    void deallocate(T* items, std::size_t count)
    {
        MemoryBudget::giveBack(count * sizeof(T));
        std::allocator<T>().deallocate(items, count);
    }
    bool operator==(const Budgeted&) const = default;
};

}  // namespace joinlens
