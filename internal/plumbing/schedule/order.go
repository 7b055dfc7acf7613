package schedule

import (
	"fmt"
	"slices"
	"strings"
)

func (o Option) describe() string {
	text := "after " + o.after
	if o.before != "" {
		text = "before " + o.before
	}
	if o.reason != "" {
		text += " (" + o.reason + ")"
	}
	return text
}

func (n *node) why(anchor string) string {
	var reasons []string
	for _, rule := range n.rules {
		reasons = append(reasons, rule.describe())
	}
	switch {
	case len(reasons) > 0:
		return strings.Join(reasons, "; ")
	case n.fixed:
		return "its place in the frame"
	case anchor != "":
		return "in the order added, before " + anchor
	}
	return "in the order added"
}

// edge says that one system must run before another.
type edge struct {
	first, second int
	text          string
}

func edgesOf(nodes []node) (edges []edge) {
	for i, n := range nodes {
		for _, rule := range n.rules {
			other := slices.IndexFunc(nodes, func(o node) bool { return o.name == rule.before+rule.after })
			e := edge{other, i, n.name + " " + rule.describe()}
			if rule.before != "" {
				e.first, e.second = i, other
			}
			edges = append(edges, e)
		}
	}
	return edges
}

// sortNodes orders systems by their constraints, each as near to its preferred place as those allow.
func sortNodes(nodes []node, anchor int) ([]int, error) {
	edges := edgesOf(nodes)

	// A fixed system prefers an even place, and a game's system the odd place before the anchor.
	preferred := make([]int, len(nodes))
	for i, n := range nodes {
		preferred[i] = 2 * i
		if !n.fixed && anchor >= 0 {
			preferred[i] = 2*anchor - 1
		}
	}
	// A game's system waits for those that it must follow, rather than pulling them ahead of the game's other systems.
	for range nodes {
		for _, e := range edges {
			if !nodes[e.second].fixed {
				preferred[e.second] = max(preferred[e.second], preferred[e.first]|1)
			}
		}
	}
	// A system that must precede another is wanted no later than that one.
	for range nodes {
		for _, e := range edges {
			preferred[e.first] = min(preferred[e.first], preferred[e.second])
		}
	}

	var order []int
	for len(order) < len(nodes) {
		next := -1
		for i := range nodes {
			blocked := slices.ContainsFunc(edges, func(e edge) bool { return e.second == i })
			ready := !blocked && !slices.Contains(order, i)
			if ready && (next < 0 || preferred[i] < preferred[next]) {
				next = i
			}
		}
		if next < 0 {
			return nil, cycleError(edges)
		}
		order = append(order, next)
		edges = slices.DeleteFunc(edges, func(e edge) bool { return e.first == next })
	}
	return order, nil
}

// cycleError names a cycle. Every system that is left waits for another, so a walk back along the edges must repeat.
func cycleError(edges []edge) error {
	var path []edge
	for at := edges[0]; ; {
		if seen := slices.Index(path, at); seen >= 0 {
			var texts []string
			for _, e := range path[seen:] {
				texts = append(texts, e.text)
			}
			return fmt.Errorf("these cannot all hold, so change one of your own: %s", strings.Join(texts, "; "))
		}
		path = append(path, at)
		at = edges[slices.IndexFunc(edges, func(e edge) bool { return e.second == at.first })]
	}
}
