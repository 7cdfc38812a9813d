"""The one cache of plans, bounded in bytes and in number.

Every step is a single dict operation, so there is no lock for threads to wait on or for a fork
to copy while it is held.
"""

import warnings
from collections.abc import Callable
from typing import Any

from pyvoice._native import native
from pyvoice._native.native import Plan

MAX_BYTES = 128 << 20
MAX_PLANS = 256

_plans: dict[tuple[Any, ...], Plan] = {}


def plan_for(build: Callable[..., Plan], /, *arguments: Any, **settings: Any) -> Plan:
    """The plan that `build(*arguments, **settings)` makes."""
    key = (build, arguments, *settings, *settings.values())
    try:
        plan = _plans.get(key)
    except TypeError:  # an unhashable setting, which `build` accepts or explains
        return _announced(build(*arguments, **settings))
    if plan is None:
        plan = _announced(build(*arguments, **settings))
        _keep(key, plan)
    return plan


def _announced(plan: Plan) -> Plan:
    if plan.warning:
        warnings.warn(plan.warning, stacklevel=4)
    return plan


def _keep(key: tuple[Any, ...], plan: Plan) -> None:
    if plan.nbytes > MAX_BYTES:
        return
    _plans[key] = plan
    oldest_first = _plans.copy()
    total = sum(kept.nbytes for kept in oldest_first.values())
    for old_key, old in oldest_first.items():
        if total <= MAX_BYTES and len(_plans) <= MAX_PLANS:
            break
        _plans.pop(old_key, None)
        total -= old.nbytes


def cached_bytes() -> int:
    return sum(plan.nbytes for plan in _plans.copy().values())


def use_isa(name: str) -> None:
    """Build all later plans for this instruction set."""
    native.use_isa(name)
    _plans.clear()
