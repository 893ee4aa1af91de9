package script

import "slices"

// list is an array, a table, the fields of an instance or the arguments of a call.
type list struct {
	items []value
	keys  []string // of the first items; "" for one that has only a position
	class *class   // of an instance, or of the class itself
	exact bool     // Nothing unseen adds to it, so its length and members are known.
}

func listOf(items ...value) value { return value{kind: listKind, list: &list{items: items}} }

func texts(words []string) value {
	all := listOf()
	for _, w := range words {
		all.list.add("", text(w))
	}
	return all
}

func (l *list) key(index int) string {
	if index < len(l.keys) {
		return l.keys[index]
	}
	return ""
}

func (l *list) add(key string, v value) {
	l.exact = false
	if at := slices.Index(l.keys, key); key != "" && at >= 0 {
		l.items[at] = v
		return
	}
	if len(l.items) >= maxItems {
		return
	}
	if key != "" {
		l.keys = append(append(l.keys, make([]string, len(l.items)-len(l.keys))...), key)
	}
	l.items = append(l.items, v)
}

func (l *list) extend(other *list) {
	for i, item := range other.items {
		l.add(other.key(i), item)
	}
}

// after is a new list of the items that follow a position.
func (l *list) after(index int) *list {
	rest := &list{}
	for i := index + 1; i < len(l.items); i++ {
		rest.add(l.key(i), l.items[i])
	}
	return rest
}

// positional lists the items that have no key.
func (l *list) positional() []value {
	var given []value
	for i, item := range l.items {
		if l.key(i) == "" {
			given = append(given, item)
		}
	}
	return given
}

func (l *list) get(key string) (value, bool) {
	if at := slices.Index(l.keys, key); at >= 0 {
		return l.items[at], true
	}
	return value{}, false
}

// at finds an item by its key, or by its position if the key is a number.
func (l *list) at(key string) (value, bool) {
	if i, ok := l.position(key); ok {
		return l.items[i], true
	}
	return l.get(key)
}

// set changes the item that [list.at] finds, or adds one.
func (l *list) set(key string, v value) {
	if i, ok := l.position(key); ok {
		l.items[i] = v
	} else {
		l.add(key, v)
	}
}

func (l *list) position(key string) (int, bool) {
	i, ok := text(key).integer()
	return i, ok && i >= 0 && i < len(l.items)
}

func (v value) isTable() bool { return v.kind == listKind && v.list.key(0) != "" }

func (v value) itemsOrSelf() []value {
	if v.kind == listKind {
		return v.list.items
	}
	return []value{v}
}

func wordsOf(values []value) []string {
	words := make([]string, len(values))
	for i, v := range values {
		words[i] = v.word()
	}
	return words
}
