"""The ways to work out exact odds for plain notation. Each gives a Plan; `terms` picks one."""
