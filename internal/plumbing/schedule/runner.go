package schedule

// Runner runs a resolved schedule for one world.
type Runner[C any] struct {
	name     string
	systems  []system[C]
	check    func(system string)
	profiler *Profiler
}

// Build resolves the order. check, which may be nil, runs after each system.
func (s *Schedule[C]) Build(check func(system string)) (*Runner[C], error) {
	order, err := s.resolve()
	if err != nil {
		return nil, err
	}
	r := &Runner[C]{name: s.name, check: check}
	for _, i := range order {
		if s.systems[i].run != nil {
			r.systems = append(r.systems, s.systems[i])
		}
	}
	return r, nil
}

// Run runs each system whose conditions hold.
func (r *Runner[C]) Run(context C) {
	if r.profiler != nil {
		r.runProfiled(r.profiler, context)
		return
	}
	for i := range r.systems {
		if system := &r.systems[i]; system.enabled(context) {
			r.runSystem(system, context)
		}
	}
}

func (r *Runner[C]) runSystem(system *system[C], context C) {
	system.run(context)
	if r.check != nil {
		r.check(system.name)
	}
}

func (s *system[C]) enabled(context C) bool {
	for _, condition := range s.conditions {
		if !condition(context) {
			return false
		}
	}
	return true
}
