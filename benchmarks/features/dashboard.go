package main

import "safety-net/benchmarks/internal/bench"

func dashboardPages(*bench.Project) (func(*bench.Project) []feature, func()) {
	return func(*bench.Project) []feature { return nil }, func() {}
}
