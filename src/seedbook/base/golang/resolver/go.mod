module seedbook/resolver

go 1.19
