"""Drives the product for the tests and the benchmarks, which do not import each other."""
