"""Totals, vouchers and prices. Money is in cents."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Line:
    name: str
    price: int
    quantity: int = 1


def subtotal(lines: list[Line]) -> int:
    """Add up an order. Ten or more of one item cost a tenth less."""
    total = 0
    for line in lines:
        if line.quantity < 1:
            raise ValueError(f"quantity of {line.name} must be at least 1")
        cost = line.price * line.quantity
        total += cost - cost // 10 if line.quantity >= 10 else cost
    return total


def discount(code: str, total: int) -> int:
    """Return what a voucher takes off an order."""
    if code == "SAVE20" and total > 4999:
        return total // 5
    if code == "WELCOME" and total > 500:
        return 500
    return 0


def format_price(cents: int, symbol: str = "$") -> str:
    """Write an amount for a receipt, with refunds in brackets."""
    if cents == 0:
        return "free"
    whole, part = divmod(abs(cents), 100)
    text = f"{symbol}{whole:,}.{part:02}"
    return f"({text})" if cents < 0 else text
