package trace

import "slices"

// version holds the bindings of a [Variables] by slot, as a tree and a few changes to it.
//
// The digits of a slot's number lead through the tree, so it is only as deep as the script
// has many variables. Changing a tree copies one path and shares the rest. Joining two
// skips what they share, so it takes time for the variables that differ and no others.
//
// Most values do not live to see a join: the line that a loop has read, or a function's
// arguments. So a change is first only linked to the version before it, and a run of
// changes goes into the tree together, without those that later ones have replaced.
type version struct {
	tree *node // valid when pending is zero

	earlier *version
	binding *Binding
	slot    int32
	pending int32 // at most so many changes lie between this version and a tree
}

// maxPending bounds the changes that a reader has to look through.
const maxPending = 12

func (v *version) get(slot int) *Binding {
	for ; v != nil && v.pending > 0; v = v.earlier {
		if int(v.slot) == slot {
			return v.binding
		}
	}
	return v.asTree().get(slot)
}

func (v *version) with(slot int, b *Binding) *version {
	next := &version{earlier: v, binding: b, slot: int32(slot), pending: 1}
	if v != nil {
		next.pending += v.pending
	}
	if next.pending == maxPending {
		next.settle()
	}
	return next
}

// asTree is the tree that holds all of v's bindings.
func (v *version) asTree() *node {
	if v == nil {
		return nil
	}
	if v.pending > 0 {
		v.settle()
	}
	return v.tree
}

// settle puts the pending changes into a tree. The version holds the same bindings afterwards.
func (v *version) settle() {
	latest := make([]*version, 0, maxPending)
	at := v
	for ; at != nil && at.pending > 0; at = at.earlier {
		if !slices.ContainsFunc(latest, func(later *version) bool { return later.slot == at.slot }) {
			latest = append(latest, at)
		}
	}
	tree := at.asTree()
	for _, change := range latest {
		if tree.get(int(change.slot)) != change.binding {
			tree = tree.with(int(change.slot), change.binding)
		}
	}
	*v = version{tree: tree}
}

// join is the version after either v or other. All that is in included is in v already.
func (v *version) join(other, included *version) *version {
	if other == v || other == included {
		return v
	}
	tree := joinNodes(v.asTree(), other.asTree(), included.asTree())
	if tree == v.asTree() {
		return v
	}
	return &version{tree: tree}
}

type node struct {
	children [8]*node
	binding  *Binding
}

// step is the child that a slot lies under, and the slot's number within that child.
// The number of a node's own binding is 0.
func (n *node) step(slot int) (child **node, within int) {
	return &n.children[(slot-1)%len(n.children)], (slot - 1) / len(n.children)
}

func (n *node) get(slot int) *Binding {
	for slot > 0 && n != nil {
		child, within := n.step(slot)
		n, slot = *child, within
	}
	if n == nil {
		return nil
	}
	return n.binding
}

func (n *node) with(slot int, b *Binding) *node {
	copied := n.contents()
	if slot == 0 {
		copied.binding = b
	} else {
		child, within := copied.step(slot)
		*child = (*child).with(within, b)
	}
	return &copied
}

// contents is what a node holds, which is nothing for a nil one.
func (n *node) contents() node {
	if n == nil {
		return node{}
	}
	return *n
}

// joinNodes joins two trees, of which a has all that is in included.
func joinNodes(a, b, included *node) *node {
	if b == a || b == included {
		return a
	}
	left, right, known := a.contents(), b.contents(), included.contents()
	joined := left
	if right.binding != known.binding {
		joined.binding = joinBindings(left.binding, right.binding)
	}
	for i := range joined.children {
		joined.children[i] = joinNodes(left.children[i], right.children[i], known.children[i])
	}
	if joined == left {
		return a
	}
	result := joined // Only a node that differs is allocated.
	return &result
}
