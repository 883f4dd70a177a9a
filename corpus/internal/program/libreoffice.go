package program

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"
)

// A Conversion turns an old Office file into the newer kind, which we read ourselves.
type Conversion struct {
	from, to string
	pack     string // Debian's package
}

// The conversions.
var (
	Word       = Conversion{"doc", "docx", "libreoffice-writer"}
	Excel      = Conversion{"xls", "xlsx", "libreoffice-calc"}
	PowerPoint = Conversion{"ppt", "pptx", "libreoffice-impress"}
)

// An Office runs LibreOffice, on several files at once if it is asked to. Each
// run needs a profile of its own, and making one takes longer than most
// conversions, so they are kept until Close. The zero value is ready for use.
type Office struct {
	mu   sync.Mutex
	idle []string // folders, each with a profile
}

// conversionTime is a limit, since a damaged file can make LibreOffice hang.
const conversionTime = 5 * time.Minute

// Convert returns the converted file.
func (o *Office) Convert(ctx context.Context, c Conversion, file io.Reader) ([]byte, error) {
	install := fmt.Sprintf("LibreOffice (apt install %s, brew install libreoffice or scoop install libreoffice)", c.pack)
	soffice := program{name: findOffice(), job: "reading a ." + c.from + " file", install: install}
	if _, err := exec.LookPath(soffice.name); err != nil {
		return nil, soffice.missing()
	}
	if err := cores().Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer cores().Release(1)
	folder, err := o.take()
	if err != nil {
		return nil, err
	}
	defer o.giveBack(folder)

	source, result := filepath.Join(folder, "file."+c.from), filepath.Join(folder, "file."+c.to)
	defer os.Remove(source)
	defer os.Remove(result)
	if err := save(source, file); err != nil {
		return nil, err
	}
	tooSlow := fmt.Errorf("LibreOffice did not convert it in %.0f minutes; open it and save it as .%s",
		conversionTime.Minutes(), c.to)
	ctx, cancel := context.WithTimeoutCause(ctx, conversionTime, tooSlow)
	defer cancel()
	profile := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(folder), "/")}
	soffice.env = []string{"TMPDIR=" + folder} // so that nothing is left behind if it is killed
	err = soffice.run(ctx, nil, nil, "-env:UserInstallation="+profile.String(),
		"--headless", "--norestore", "--convert-to", c.to, "--outdir", folder, source)
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	converted, missing := os.ReadFile(result)
	if err != nil || missing != nil { // it reports success even when it could not load the file
		return nil, fmt.Errorf("LibreOffice cannot read it; check that %s is installed, "+
			"and that the file opens with no password", c.pack)
	}
	return converted, nil
}

// findOffice also looks where macOS and Windows install it, outside the PATH.
func findOffice() string {
	for _, name := range []string{
		"soffice",
		"/Applications/LibreOffice.app/Contents/MacOS/soffice",
		`C:\Program Files\LibreOffice\program\soffice.exe`,
	} {
		if _, err := exec.LookPath(name); err == nil && (name == "soffice" || filepath.IsAbs(name)) {
			return name
		}
	}
	return "soffice"
}

func save(path string, content io.Reader) error {
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	_, err = io.Copy(f, content)
	return errors.Join(err, f.Close())
}

// settings returns a profile's settings, which keep a document from running
// macros and from reaching the network.
func settings() string {
	var items strings.Builder
	set := func(path, name, value string) {
		fmt.Fprintf(&items, `<item oor:path="/org.openoffice.%s"><prop oor:name="%s" oor:op="fuse">`, path, name)
		fmt.Fprintf(&items, "<value>%s</value></prop></item>\n", value)
	}
	set("Office.Common/Security/Scripting", "DisableMacrosExecution", "true")
	set("Office.Common/Security/Scripting", "BlockUntrustedRefererLinks", "true")
	set("Office.Writer/Content/Update", "Link", "2") // never
	set("Office.Calc/Content/Update", "Link", "1")   // never
	// Even so it asks a linked picture's server about it, which tells a document's
	// maker who is reading. So the handlers of http, https, WebDAV, FTP, CMIS and
	// GNOME's addresses are replaced by that of local files, which refuses them.
	const handlers = "ucb.Configuration/ContentProviders/Local/SecondaryKeys/Office/ProviderData/Provider"
	for number := range strings.FieldsSeq("3 4 4a 6 12 12a 12b 43 999") {
		set(handlers+number, "ServiceName", "com.sun.star.ucb.FileContentProvider")
	}
	return `<oor:items xmlns:oor="http://openoffice.org/2001/registry">` + items.String() + "</oor:items>"
}

func (o *Office) take() (string, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	last := len(o.idle) - 1
	if last >= 0 {
		folder := o.idle[last]
		o.idle = o.idle[:last]
		return folder, nil
	}
	folder, err := os.MkdirTemp("", "salient-office-")
	if err != nil {
		return "", err
	}
	user := filepath.Join(folder, "user")
	file := filepath.Join(user, "registrymodifications.xcu")
	err = errors.Join(os.Mkdir(user, 0o700), save(file, strings.NewReader(settings())))
	if err != nil {
		return "", errors.Join(err, os.RemoveAll(folder))
	}
	return folder, nil
}

func (o *Office) giveBack(folder string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.idle = append(o.idle, folder)
}

// Close deletes the profiles. No conversion may be running.
func (o *Office) Close() {
	for _, folder := range o.idle {
		_ = os.RemoveAll(folder) // at worst, a temporary folder stays
	}
	o.idle = nil
}
