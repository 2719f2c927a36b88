module seedbook/typecheck

go 1.19
