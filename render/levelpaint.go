package render

type levelPart struct{}

type levelPainter struct{}

func (*levelPainter) link() error { return nil }

func (*painter) paintLevels(*Frame, bool) {}
