package logs

import (
	"cmp"
	"strings"

	"github.com/retrylens/retrylens/ingest/event"
	"github.com/retrylens/retrylens/ingest/logs/field"
	"github.com/retrylens/retrylens/ingest/logs/lexicon"
	"github.com/retrylens/retrylens/ingest/logs/target"
	"github.com/retrylens/retrylens/ingest/logs/wording"
)

// readWriter sets who wrote the record, and settles the names that could be either party.
// As with readIDs, asCopy must know which values it only copies.
func (p *Parser) readWriter() {
	ev := &p.event
	if p.filled.Has(field.Name) && !p.vague(field.Name) && p.namesProgram() {
		p.settle(field.Name, field.Caller)
	}
	ev.Caller = p.value(field.Caller)
	if p.prefixed {
		setIfEmpty(&ev.Caller, p.line.App)
	}
	if service := p.value(field.Service); ev.Caller == "" && service != "" {
		ev.Caller = service
		p.settle(field.Service, field.Caller)
	} else if service != "" && service != ev.Caller && !p.filled.Has(field.Target) {
		p.settle(field.Service, field.Dependency)
	}
	setIfEmpty(&ev.Caller, p.ctx.Caller)

	if host := p.value(field.Machine); host != "" {
		if instance := p.value(field.Instance); isRemote(host) && host != instance {
			p.settle(field.Machine, field.Host)
		} else if instance == "" || isDigit(instance[0]) { // a host says more than a process id
			p.drop(field.Instance)
			p.settle(field.Machine, field.Instance)
		}
	}
	ev.Instance, ev.Thread = p.value(field.Instance), p.value(field.Thread)
	if p.prefixed {
		setIfEmpty(&ev.Thread, p.line.Thread)
		// In containers every process has the same id.
		setIfEmpty(&ev.Instance, p.ctx.Instance)
		setIfEmpty(&ev.Instance, p.line.PID)
	}
	setIfEmpty(&ev.Instance, p.ctx.Instance)
}

// namesDependency reports whether the event has a dependency, from a field that can mean
// nothing else.
func (p *Parser) namesDependency() bool {
	return p.event.Dependency != "" && !p.vague(field.Dependency) && !p.dependencyIsService()
}

// dependencyIsService reports whether the dependency comes from a field called service,
// which may after all be a second name for the caller.
func (p *Parser) dependencyIsService() bool {
	return p.filled.Has(field.Dependency) && p.cells[field.Dependency].key.Role == field.Service
}

// isRemote reports whether a field called host names a server that was called, not the
// machine that wrote the record: it has a port, or is a domain name with no serial number.
func isRemote(host string) bool {
	label, _, dotted := strings.Cut(host, ".")
	return strings.Contains(host, ":") || dotted && !strings.ContainsAny(label, "0123456789") && !strings.HasSuffix(host, ".local")
}

// readTarget sets what was called.
func (p *Parser) readTarget() {
	ev := &p.event
	if name := p.value(field.Target); name != "" && p.marks&tracingMark == 0 && !strings.Contains(name, "::") {
		p.settle(field.Target, field.Dependency)
	}
	ev.Operation, ev.Item, ev.Policy = p.value(field.Operation), p.value(field.Item), p.value(field.Policy)
	if method, _, ok := strings.Cut(ev.Operation, " /"); ok && target.IsMethod(method) { // as spans are named
		p.settle(field.Operation, field.Request)
		ev.Operation = ""
	}
	if method := p.value(field.Method); target.IsMethod(method) {
		ev.Method = method
	} else if method != "" {
		// What is no HTTP method is a function or an RPC.
		if ev.Method = target.Method(method); ev.Method == "" {
			setIfEmpty(&ev.Operation, method)
		}
	}
	if p.marks&dotnetMark != 0 && p.inRequestScope() {
		p.drop(field.URL)
	}
	if url := p.value(field.URL); url != "" {
		p.readURL(url)
	}
	if p.filled.Has(field.Request) {
		wording.Describe(p.value(field.Request), ev)
	}
	if host := p.value(field.Host); host != "" && ev.Host == "" {
		ev.Host, _, _ = target.Split(host)
		if port := p.value(field.Port); port != "" && port != "80" && port != "443" && !strings.Contains(ev.Host, ":") {
			ev.Host = p.keep(ev.Host, ":", port)
		}
	}
	setIfEmpty(&ev.Query, strings.TrimPrefix(p.value(field.Query), "?"))

	name := p.value(field.Dependency)
	switch {
	case p.vague(field.Dependency) && isDigit(name[0]) && ev.Counting == event.Uncounted: // client=10.0.0.1
		p.settle(field.Dependency, field.Client)
		p.drop(field.Dependency)
	case p.vague(field.Dependency) && isAny(name, "true", "false"): // remote=false
		p.drop(field.Dependency)
	case strings.IndexByte(name, ':') < 0:
		ev.Dependency = name
	case ev.Host != "" && !strings.Contains(name, "/"): // the server that a balancer picked for that host
		ev.Upstream = name
	default:
		target.Fill(name, ev)
	}
}

// inRequestScope reports whether the URL is the RequestPath that ASP.NET Core adds to every
// record written while it serves a request, and not what the record is about.
func (p *Parser) inRequestScope() bool {
	return p.filledBy(field.URL, "RequestPath") && !p.filledBy(field.Method, "RequestMethod")
}

func (p *Parser) readURL(url string) {
	ev := &p.event
	if url[0] == '/' {
		if strings.IndexByte(url, '?') < 0 {
			ev.Path = url
			return
		}
	} else if first, _, _ := strings.Cut(url, "/"); strings.Contains(first, " ") { // POST /charges
		wording.Describe(url, ev)
		return
	} else if !strings.ContainsAny(first, ".:@") && first != "localhost" { // v1/charges, or an endpoint's name
		ev.Path, ev.Query, _ = strings.Cut(url, "?")
		return
	}
	target.Fill(url, ev)
}

// direction tells a client's record from a server's, from the surest sign to the least.
func (p *Parser) direction(m *message) event.Direction {
	ev := &p.event
	if stated := p.statedDirection(); stated != event.Unstated {
		return stated
	}
	if ev.Direction != event.Unstated {
		return ev.Direction
	}
	hints := m.reading.Hints
	named := p.namesDependency()
	counted := ev.Counting != event.Uncounted
	absolute := ev.Host != "" && !p.filled.Has(field.Host)
	switch {
	case ev.Kind != event.End && ev.Kind != event.Start, named, hints&wording.Outbound != 0 && hints&wording.Inbound == 0:
		return event.Outbound
	case counted && absolute:
		return event.Outbound
	case hints&wording.Inbound != 0 && (!counted || p.filled.Has(field.Client)), p.isAccessLogger():
		return event.Inbound
	case p.filled.Has(field.Client) && !counted && !ev.Failure.NotSent(), !counted && !absolute && p.isServerLabelled(m):
		return event.Inbound
	case !counted && ev.Host == "" && p.filledBy(field.URL, "req.url") &&
		(p.filledBy(field.Status, "res.statusCode") || ev.Failure == event.Cancelled):
		return event.Inbound // as pino-http, bunyan and express-winston write it
	case !counted && !p.signs().has(aimed) && p.filledBy(field.Status, "res.statusCode") && p.filledBy(field.Elapsed, "responseTime"):
		return event.Inbound // Fastify names the request only as it comes in
	case counted, absolute, ev.Dependency != "" && !p.filledBy(field.Dependency, "client"), ev.Failure > event.Unclassified && ev.Failure != event.Cancelled:
		return event.Outbound
	}
	return event.Unstated
}

func (p *Parser) statedDirection() event.Direction {
	value := cmp.Or(p.value(field.Direction), p.value(field.Step))
	switch {
	case value == "":
		return event.Unstated
	case isAny(value, "outbound", "out", "outgoing", "client", "egress", "upstream", "external", "span_kind_client", "spankind.client", "http_client"):
		return event.Outbound
	case isAny(value, "inbound", "in", "incoming", "server", "ingress", "access", "span_kind_server", "spankind.server", "http_server"):
		return event.Inbound
	}
	p.drop(field.Direction)
	return event.Unstated
}

// loggerName returns the last part of the logger's name.
func (p *Parser) loggerName() string {
	name := p.value(field.Name)
	if name == "" && p.prefixed {
		name = p.line.Logger
	}
	return name[strings.LastIndexByte(name, '.')+1:]
}

// isServerLabelled reports whether the logger's name or the whole message is a server's. Clients
// have filters and middleware too, so it counts only where the record names no host.
func (p *Parser) isServerLabelled(m *message) bool {
	name := p.loggerName()
	return lexicon.EndsWith(name, "filter", "middleware", "controller") && !holds(name, "client", "exchange") ||
		isAny(strings.TrimSpace(m.words), "access", "http.access", "http_access", "http.server", "http_server", "http.server.request")
}

func (p *Parser) isAccessLogger() bool {
	name := p.loggerName()
	return isAny(name, "access") || lexicon.StartsWith(name, "accesslog", "access_log", "access-log", "requestloggingmiddleware")
}

// asInbound strips the event of what only a client can say, and reports whether a record
// of the request's start or end is left.
func (p *Parser) asInbound() bool {
	ev := &p.event
	if !p.namesDependency() {
		ev.Dependency = ""
	}
	ev.Announces, ev.Wait = false, event.Unset
	// An error logged while a request is served carries the request's fields too.
	return ev.Kind == event.Start || ev.Kind == event.End && (ev.Status != 0 || ev.Elapsed != event.Unset)
}
