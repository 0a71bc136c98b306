"""Makes workbooks for tests."""

import io

from openpyxl import Workbook


def workbook(*sheets):
    """Return an .xlsx file with an empty sheet, and then one for each list of rows."""
    book, file = Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()
