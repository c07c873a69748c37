"""A client for the exchange-rate service."""

from __future__ import annotations

import logging
import os
import random
import time
from decimal import ROUND_HALF_UP, Decimal

import requests

logger = logging.getLogger(__name__)

CACHE_SECONDS = 300


class RatesError(Exception):
    """The service gave no usable rate."""


class RatesClient:
    def __init__(self, base_url: str, api_key: str, retries: int = 2) -> None:
        self.base_url = base_url.rstrip("/")
        self.api_key = api_key
        self.retries = retries
        self._cache: dict[tuple[str, str], tuple[float, Decimal]] = {}

    @classmethod
    def from_env(cls) -> RatesClient:
        api_key = os.environ.get("RATES_API_KEY")
        if not api_key:
            raise RatesError("RATES_API_KEY is not set")
        return cls(os.getenv("RATES_URL", "https://rates.example.test"), api_key)

    def rate(self, source: str, target: str) -> Decimal:
        if source == target:
            return Decimal(1)
        cached = self._cache.get((source, target))
        if cached and time.time() - cached[0] < CACHE_SECONDS:
            return cached[1]
        response = self._get("/v1/latest", {"base": source})
        if response.status_code == 404:
            raise RatesError(f"unknown currency {source}")
        response.raise_for_status()
        rates = response.json()["rates"]
        if target not in rates:
            raise RatesError(f"no rate from {source} to {target}")
        value = Decimal(str(rates[target]))
        self._cache[source, target] = (time.time(), value)
        return value

    def convert(self, cents: int, source: str, target: str) -> int:
        return int((cents * self.rate(source, target)).quantize(Decimal(1), ROUND_HALF_UP))

    def _get(self, path: str, params: dict[str, str]) -> requests.Response:
        headers = {"Authorization": f"Bearer {self.api_key}"}
        for attempt in range(self.retries + 1):
            try:
                response = requests.get(self.base_url + path, params=params, headers=headers, timeout=5)
                if response.status_code < 500:
                    return response
                logger.warning("rates service answered %s", response.status_code)
            except requests.ConnectionError as error:
                logger.warning("rates service is unreachable: %s", error)
            if attempt < self.retries:
                time.sleep(2**attempt * random.uniform(0.1, 0.3))
        raise RatesError("the rates service is down")
