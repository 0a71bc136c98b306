"""Everything that the table shows or says, in Chinese and English.

Code builds a `Text` in English, and `translation.py` looks its Chinese up in `zh/*.po`.
"""
