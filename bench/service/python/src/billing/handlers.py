"""The invoice endpoints. Each returns a status code and a JSON body."""

from __future__ import annotations

import os
import uuid
from datetime import date, timedelta
from typing import Any, Protocol

from billing.rates import RatesClient, RatesError
from billing.store import Invoice, InvoiceStore, Line

Reply = tuple[int, dict[str, Any]]


class CardDeclined(Exception):
    pass


class Gateway(Protocol):
    def charge(self, token: str, cents: int, currency: str) -> str: ...


class Mailer(Protocol):
    def send(self, to: str, subject: str, body: str) -> None: ...


class InvoiceHandlers:
    def __init__(self, store: InvoiceStore, rates: RatesClient, gateway: Gateway, mailer: Mailer) -> None:
        self.store = store
        self.rates = rates
        self.gateway = gateway
        self.mailer = mailer

    def create(self, payload: dict[str, Any]) -> Reply:
        email = payload.get("email", "")
        if "@" not in email:
            return 400, {"error": "a valid email is required"}
        if not payload.get("lines"):
            return 400, {"error": "an invoice needs at least one line"}
        try:
            lines = [Line(i["description"], int(i["quantity"]), int(i["unit_cents"])) for i in payload["lines"]]
        except (KeyError, ValueError) as error:
            return 400, {"error": f"bad line: {error}"}
        terms = int(os.environ.get("PAYMENT_TERMS_DAYS", "30"))
        invoice = Invoice(
            id=f"inv-{uuid.uuid4().hex[:12]}",
            customer_email=email.lower(),
            currency=payload.get("currency", "USD"),
            due=date.today() + timedelta(days=terms),
            lines=lines,
        )
        self.store.save(invoice)
        return 201, {"id": invoice.id, "total_cents": invoice.total_cents, "due": invoice.due.isoformat()}

    def show(self, invoice_id: str, currency: str | None = None) -> Reply:
        invoice = self.store.get(invoice_id)
        if invoice is None:
            return 404, {"error": "no such invoice"}
        total = invoice.total_cents
        if currency and currency != invoice.currency:
            try:
                total = self.rates.convert(total, invoice.currency, currency)
            except RatesError as error:
                return 502, {"error": str(error)}
        return 200, {"id": invoice.id, "status": invoice.status, "total_cents": total}

    def pay(self, invoice_id: str, card_token: str) -> Reply:
        invoice = self.store.get(invoice_id)
        if invoice is None:
            return 404, {"error": "no such invoice"}
        if invoice.status != "open":
            return 409, {"error": f"the invoice is {invoice.status}"}
        try:
            receipt = self.gateway.charge(card_token, invoice.total_cents, invoice.currency)
        except CardDeclined:
            return 402, {"error": "the card was declined"}
        invoice.status = "paid"
        self.store.save(invoice)
        self.mailer.send(invoice.customer_email, f"Receipt for {invoice.id}", f"Thank you. Reference: {receipt}")
        return 200, {"receipt": receipt}

    def send_reminders(self) -> Reply:
        sent, failed = 0, []
        for invoice in self.store.with_status("open"):
            late = (date.today() - invoice.due).days
            if late <= 0:
                continue
            subject = "Final notice" if late > 30 else "Payment reminder"
            try:
                self.mailer.send(invoice.customer_email, subject, f"Invoice {invoice.id} is {late} days overdue.")
                sent += 1
            except OSError:
                failed.append(invoice.id)
        return 200, {"sent": sent, "failed": failed}
