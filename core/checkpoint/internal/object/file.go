package object

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"syscall"
)

// Open opens a file, which only the user may read if it is new. It does not wait
// for a FIFO that has taken a file's place, and spares four system calls.
func Open(name string, flag int) (*os.File, error) {
	return os.OpenFile(name, flag|syscall.O_NONBLOCK, 0o600)
}

// WriteFile replaces a small file in place, and does not wait for a FIFO either.
func WriteFile(name, text string) error {
	file, err := Open(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}

// Loaded is a whole file in memory. A large one is mapped where the system allows,
// since faulting in pages to copy it to takes longer than all else that is done with it.
type Loaded struct {
	// Data is valid until Close. If it is mapped, writes to the file show in it.
	Data   []byte
	Mapped bool
}

// Load reads or maps a file that no other process is changing.
func Load(file *os.File) (Loaded, error) {
	const worthMapping = 32 << 10
	info, err := file.Stat()
	if err != nil {
		return Loaded{}, err
	}
	if !info.Mode().IsRegular() {
		return Loaded{}, &fs.PathError{Op: "read", Path: file.Name(), Err: fs.ErrInvalid}
	}
	if info.Size() >= worthMapping {
		if data, err := mapFile(file, int(info.Size())); err == nil {
			return Loaded{data, true}, nil
		}
	}
	data := make([]byte, info.Size())
	_, err = io.ReadFull(file, data)
	return Loaded{Data: data}, err
}

// Close gives the memory back.
func (l *Loaded) Close() {
	if l.Mapped {
		unmap(l.Data)
	}
	*l = Loaded{}
}
