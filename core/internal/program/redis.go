package program

import (
	"slices"
	"strings"

	"safety-net/core/internal/effect"
	"safety-net/core/support/word"
)

const redisWrites = "SET SETEX SETNX MSET GETSET GETDEL APPEND DEL UNLINK RENAME EXPIRE PERSIST INCR INCRBY " +
	"DECR DECRBY HSET HMSET HDEL HINCRBY LPUSH RPUSH LPOP RPOP LREM LSET LTRIM SADD SREM SPOP ZADD ZREM " +
	"ZREMRANGEBYSCORE ZREMRANGEBYRANK XADD XDEL XTRIM RESTORE"

func redis(c command) {
	c, _ = c.asClient(leading)
	target := c.target()
	commands := []string{strings.Join(c.Operands, " ")}
	listed := ""
	if c.Has("--pattern") {
		listed = c.Operand(0)
	} else if strings.EqualFold(c.Operand(0), "keys") {
		listed = c.Operand(1)
	}
	switch {
	case commands[0] == "" && c.Has("--scan") && !c.Has("--pattern"), strings.EqualFold(commands[0], "keys *"),
		commands[0] == "*" && c.Has("--pattern"):
		c.Print(word.Every + "\n")
		return
	case holdsJobs(listed):
		c.Print(strings.ReplaceAll(listed, "*", word.Name) + "\n")
		return
	case len(c.Operands) == 0:
		commands = strings.Split(c.FillIn(c.Input()), "\n")
	case c.Has("--cluster"): // call HOST COMMAND
		commands, target.Host = []string{strings.Join(c.From(2), " ")}, c.Operand(1)
	}
	for _, line := range commands {
		line = strings.ToUpper(strings.TrimSpace(line))
		verb, argument, _ := strings.Cut(line, " ")
		if verb == "SELECT" {
			target.Database = argument
		}
		lua := strings.ReplaceAll(line, `"`, "'")
		if word.In(verb, "FLUSHALL FLUSHDB") || word.In(verb, "DEL UNLINK") && strings.Contains(line, word.Every) ||
			verb == "EVAL" && strings.Contains(lua, "CALL('FLUSH") {
			wiped := target
			if strings.Contains(line, "FLUSHALL") {
				wiped.Database = word.Every
			}
			c.PerformOn(effect.WipeDatabase, wiped)
		}
		if dropsJobs(verb, argument) {
			c.PerformOn(effect.DropJobs, target)
		}
		if word.In(verb, redisWrites) || strings.HasPrefix(line, "CONFIG SET ") {
			c.PerformOn(effect.ChangeData, target)
		}
		if line == "CONFIG GET REQUIREPASS" || line == "CONFIG GET MASTERAUTH" {
			c.Print(word.Credential)
		}
	}
	printUnknown(c.Invocation)
}

// queuePrefixes start the keys in which BullMQ, Bee-Queue, Sidekiq, Laravel, RQ, Resque, Asynq,
// Dramatiq, Huey and arq keep waiting jobs.
const queuePrefixes = "bull: bq: queue: queues: rq:queue: resque:queue: asynq: dramatiq: huey.redis. arq:queue"

// holdsJobs reports whether a key, or a pattern for keys, is that of a job queue. The
// key of one job ends in its id, and a lock holds no job.
func holdsJobs(key string) bool {
	key = strings.ToLower(key)
	last := key[strings.LastIndexByte(key, ':')+1:]
	if last != "" && strings.Trim(last, "0123456789") == "" || word.In(last, "lock limiter stalled-check") {
		return false
	}
	for prefix := range strings.FieldsSeq(queuePrefixes) {
		if strings.HasPrefix(key, prefix) {
			return true
		}
	}
	return key == "celery" || strings.Contains(key, "_queues:") // Laravel puts the app's name first.
}

// dropsJobs reports whether a command, in upper case, empties a job queue.
func dropsJobs(verb, argument string) bool {
	words := strings.FieldsFunc(argument, func(r rune) bool { return strings.ContainsRune(" \t'\",()", r) })
	switch verb {
	case "DEL", "UNLINK":
		return slices.ContainsFunc(words, holdsJobs)
	case "EVAL":
		deletes := slices.Contains(words, "DEL") || slices.Contains(words, "UNLINK")
		return deletes && slices.ContainsFunc(words, holdsJobs)
	case "LTRIM", "ZREMRANGEBYRANK", "ZREMRANGEBYSCORE":
		return len(words) > 0 && holdsJobs(words[0])
	case "XTRIM":
		return slices.Contains(words, "MAXLEN") && words[len(words)-1] == "0"
	}
	return false
}
