#pragma once

#include <cstddef>
#include <deque>
#include <utility>
#include <vector>

namespace joinlens {

template <typename Id>
constexpr std::size_t indexOf(Id id)
{
    return static_cast<std::size_t>(id);
}

/// A vector indexed by its own enum, so that ids of different things cannot be mixed up.
template <typename Id, typename T, typename Storage = std::vector<T>>
class IdVector {
public:
    IdVector() = default;
    explicit IdVector(std::size_t size) : m_items(size) {}

    void reserve(std::size_t count) { m_items.reserve(count); }
    Id add(T&& item)
    {
        m_items.push_back(std::move(item));
        return static_cast<Id>(m_items.size() - 1);
    }
    T& operator[](Id id) { return m_items[indexOf(id)]; }
    const T& operator[](Id id) const { return m_items[indexOf(id)]; }
    std::size_t size() const { return m_items.size(); }
    bool empty() const { return m_items.empty(); }
    auto begin() const { return m_items.begin(); }
    auto end() const { return m_items.end(); }
    auto begin() { return m_items.begin(); }
    auto end() { return m_items.end(); }

    std::vector<Id> ids() const
    {
        std::vector<Id> all(m_items.size());
        for (std::size_t i = 0; i < all.size(); ++i)
            all[i] = static_cast<Id>(i);
        return all;
    }

private:
    Storage m_items;
};

/// References to its items stay valid while it grows.
template <typename Id, typename T>
using StableIdVector = IdVector<Id, T, std::deque<T>>;

template <typename Items, typename T>
bool contains(const Items& items, const T& wanted)
{
    for (const auto& item : items) {
        if (item == wanted)
            return true;
    }
    return false;
}

template <typename T, typename Allocator>
void append(std::vector<T, Allocator>& items, const std::vector<T, Allocator>& more)
{
    items.insert(items.end(), more.begin(), more.end());
}

template <typename T, typename Allocator>
void appendOnce(std::vector<T, Allocator>& items, const T& item)
{
    if (!contains(items, item))
        items.push_back(item);
}

}  // namespace joinlens
