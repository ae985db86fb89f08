"""A small project to try fathom on."""


class Order:
    def __init__(self, prices: list[int]) -> None:
        self.prices = prices

    def total(self, discount: int = 0) -> int:
        return sum(self.prices) - discount


class Report:
    def total(self) -> int:
        return 0


def checkout(orders: list[Order], report: Report) -> int:
    report.total()
    return sum(order.total(discount=5) for order in orders)
