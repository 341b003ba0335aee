// Looking at eight bytes of text at once. A loop over single bytes mispredicts the end of nearly every cell.

#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace joinlens::byte_words {

static_assert(std::endian::native == std::endian::little, "The first byte of a word is taken to be its lowest.");

constexpr std::uint64_t inEveryByte(unsigned char byte)
{
    return 0x0101010101010101U * byte;
}

template <typename Word = std::uint64_t>
std::uint64_t wordAt(const char* bytes)
{
    Word word = 0;
    std::memcpy(&word, bytes, sizeof word);
    return word;
}

/// A bit for each byte of the word that is one of these three.
inline std::uint64_t bytesAmong(std::uint64_t word, char first, char second, char third)
{
    const auto differences = [word](char wanted) {
        const std::uint64_t difference = word ^ inEveryByte(wanted);
        return ((difference & inEveryByte(0x7F)) + inEveryByte(0x7F)) | difference;
    };
    const std::uint64_t highBits = ~(differences(first) & differences(second) & differences(third)) & inEveryByte(0x80);
    constexpr std::uint64_t gathersHighBits = 0x0002040810204081U;
    return (highBits * gathersHighBits) >> 56U;
}

/// Up to eight characters, in which 9 stands for any digit.
class Pattern {
public:
    constexpr explicit Pattern(std::string_view text) : m_size(text.size())
    {
        for (std::size_t i = 0; i < text.size(); ++i) {
            const bool isDigit = text[i] == '9';
            m_lowest |= static_cast<std::uint64_t>(isDigit ? '0' : text[i]) << (8 * i);
            m_toOverflow |= static_cast<std::uint64_t>(isDigit ? 0x7F - 9 : 0x7F) << (8 * i);
            m_highBits |= std::uint64_t{0x80} << (8 * i);
        }
    }

    bool matches(std::uint64_t word) const
    {
        const std::uint64_t above = word ^ m_lowest;
        return (((above + m_toOverflow) | above) & m_highBits) == 0;
    }
    bool starts(std::string_view text) const
    {
        if (text.size() >= sizeof(std::uint64_t))
            return matches(wordAt(text.data()));
        std::uint64_t word = 0;
        for (std::size_t i = 0; i < text.size(); ++i)
            word |= std::uint64_t{static_cast<unsigned char>(text[i])} << (8 * i);
        return text.size() >= m_size && matches(word);
    }

private:
    std::size_t m_size;
    std::uint64_t m_lowest = 0;
    std::uint64_t m_toOverflow = 0;  // Added to a byte that is out of its range, sets its high bit.
    std::uint64_t m_highBits = 0;
};

constexpr std::int32_t notANumber = -1;

/// The value of one to eight digits without a leading zero.
inline std::int32_t shortNumberIn(std::string_view text)
{
    const std::size_t size = text.size();
    if (size == 0 || size > 8 || (text[0] == '0' && size > 1))
        return notANumber;
    // The text goes to the end of a word, after zeros. Its pieces may overlap.
    const char* bytes = text.data();
    std::uint64_t word = 0;
    if (size >= 4) {
        word = wordAt<std::uint32_t>(bytes) | wordAt<std::uint32_t>(bytes + size - 4) << (8 * (size - 4));
    } else {
        for (const std::size_t at : {std::size_t{0}, size / 2, size - 1})
            word |= wordAt<std::uint8_t>(bytes + at) << (8 * at);
    }
    word = (word ^ inEveryByte('0')) << (8 * (8 - size));
    if (constexpr Pattern digits("99999999"); !digits.matches(word ^ inEveryByte('0')))
        return notANumber;
    const std::uint64_t pairs = (word * 10 + (word >> 8U)) & 0x00FF00FF00FF00FFU;
    const std::uint64_t fours = (pairs * 100 + (pairs >> 16U)) & 0x0000FFFF0000FFFFU;
    return static_cast<std::int32_t>((fours & 0xFFFFU) * 10'000 + (fours >> 32U));
}

}  // namespace joinlens::byte_words
