"""Invoices, kept as one JSON file each."""

from __future__ import annotations

import csv
import json
import os
from dataclasses import asdict, dataclass, field
from datetime import date
from pathlib import Path


@dataclass
class Line:
    description: str
    quantity: int
    unit_cents: int


@dataclass
class Invoice:
    id: str
    customer_email: str
    currency: str
    due: date
    lines: list[Line] = field(default_factory=list)
    status: str = "open"

    @property
    def total_cents(self) -> int:
        return sum(line.quantity * line.unit_cents for line in self.lines)


class InvoiceStore:
    def __init__(self, directory: Path) -> None:
        self.directory = directory

    def save(self, invoice: Invoice) -> None:
        self.directory.mkdir(parents=True, exist_ok=True)
        path = self._path(invoice.id)
        draft = path.with_suffix(".tmp")
        draft.write_text(json.dumps({**asdict(invoice), "due": invoice.due.isoformat()}))
        os.replace(draft, path)

    def get(self, invoice_id: str) -> Invoice | None:
        try:
            data = json.loads(self._path(invoice_id).read_text())
        except FileNotFoundError:
            return None
        data["due"] = date.fromisoformat(data["due"])
        data["lines"] = [Line(**line) for line in data["lines"]]
        return Invoice(**data)

    def with_status(self, status: str) -> list[Invoice]:
        invoices = (self.get(path.stem) for path in sorted(self.directory.glob("*.json")))
        return [invoice for invoice in invoices if invoice and invoice.status == status]

    def delete(self, invoice_id: str) -> bool:
        path = self._path(invoice_id)
        if not path.exists():
            return False
        path.unlink()
        return True

    def _path(self, invoice_id: str) -> Path:
        if "/" in invoice_id or invoice_id.startswith("."):
            raise ValueError(f"bad invoice id: {invoice_id!r}")
        return self.directory / f"{invoice_id}.json"


def export_csv(invoices: list[Invoice], path: str) -> int:
    """Write the invoices that are not void, and return how many they were."""
    rows = [[i.id, i.customer_email, i.total_cents, i.currency] for i in invoices if i.status != "void"]
    with open(path, "w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "customer", "cents", "currency"])
        writer.writerows(rows)
    return len(rows)
