"""The opening book, for checkers. docs/book.md is the manual."""

from crownhead.book.book import SHIPPED_BOOK, Book
from crownhead.book.moves import BookMove, Tally

__all__ = ["SHIPPED_BOOK", "Book", "BookMove", "Tally"]
