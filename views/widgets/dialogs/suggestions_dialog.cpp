#include "views/widgets/dialogs/suggestions_dialog.h"

#include "model/base/text.h"
#include "views/widgets/panels/cards.h"

#include <QBoxLayout>
#include <QPushButton>

#include <fmt/core.h>

namespace joinlens {

class SuggestionCards : public CardList {
public:
    void say(const QString& text)
    {
        rebuild([&] { addHint(text); });
    }

    void list(const std::vector<Suggestion>& suggestions, const std::function<void(const std::string&)>& choose)
    {
        rebuild([&] {
            if (suggestions.empty())
                addHint("No foreign key, name or overlap of values suggests a way to join them.");
            for (const Suggestion& suggestion : suggestions) {
                QBoxLayout* card = addCard(&suggestion == suggestions.data() ? Tone::Info : Tone::Neutral, true);
                card->addWidget(new TextLine(qs(suggestion.condition), theme::TextStyle::Mono));
                card->addWidget(new TextLine(qs(suggestion.reason)));
                if (const std::optional<JoinCounts>& counts = suggestion.counts)
                    card->addWidget(new TextLine(
                        qs(fmt::format("{} left only · {} matched · {} right only",
                                       withThousands(counts->left.unmatched), withThousands(counts->matchedPairs),
                                       withThousands(counts->right.unmatched))),
                        theme::TextStyle::Small, theme::muted));
                connect(addButton(card, "Write this join"), &QPushButton::clicked, this,
                        [choose, condition = suggestion.condition] { choose(condition); });
            }
        });
    }
};

SuggestionsDialog::SuggestionsDialog(const QString& title, QWidget* parent)
    : QDialog(parent), m_cards(new SuggestionCards)
{
    setWindowTitle(title);
    setAttribute(Qt::WA_DeleteOnClose);
    resize(600, 420);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->addWidget(m_cards);
}

void SuggestionsDialog::load(std::function<std::vector<Suggestion>(const Progress&)> find)
{
    m_cards->say("Comparing the columns…");
    const auto choose = [this](const std::string& condition) {
        emit chosen(condition);
        accept();
    };
    m_task.start(
        std::move(find),
        [this, choose](const std::vector<Suggestion>& suggestions) { m_cards->list(suggestions, choose); },
        [this](const std::string& message) { m_cards->say(qs(message)); });
}

}  // namespace joinlens
