#pragma once

#include "model/import/data_files.h"
#include "views/widgets/latest_task.h"

#include <QDialog>

class QCheckBox;
class QComboBox;
class QGridLayout;

class QLineEdit;
class QPlainTextEdit;
class QPushButton;

namespace joinlens {

class GridView;

/// Shows how a file, or pasted cells, will be read, and lets each guess be overridden.
class ImportDialog : public QDialog {
    Q_OBJECT

public:
    /// With `pasted`, that text is read instead of the file.
    ImportDialog(DataFile file, std::optional<std::string> pasted, QWidget* parent);

    DataFile file() const;
    /// As last shown. It is complete whenever the dialog can be accepted.
    const ImportedTable& table() const { return m_tables.at(0); }

private:
    QComboBox* addChoice(const QString& label, const QStringList& choices, int current);
    void addField(const QString& label, QWidget* field);
    void refresh();
    void showMessages(const std::vector<std::string>& messages);
    void showTable();
    void showTypes(const Table& definition);

    DataFile m_file;
    std::optional<std::string> m_pasted;
    std::vector<ImportedTable> m_tables;
    QGridLayout* m_fields;
    int m_fieldCount = 0;
    QLineEdit* m_name;
    QComboBox* m_separator;
    QComboBox* m_quoting;
    QComboBox* m_encoding;
    QComboBox* m_header;
    QComboBox* m_decimalMark;
    QComboBox* m_dateOrder;
    QComboBox* m_sheet;
    QCheckBox* m_emptyIsNull;
    QCheckBox* m_keepAll;
    QWidget* m_types;
    QPlainTextEdit* m_message;
    GridView* m_preview;
    QPushButton* m_accept;
    LatestTask m_task;
};

}  // namespace joinlens
