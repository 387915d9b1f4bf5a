class_name Playsense
extends Node
## A client for `playsense serve`, for one player at a time. See docs/clients.md.
##
## Each call returns a Reply, whose `done` signal comes within `timeout`, whatever the service does:
## [code]var kind = await playsense.probe(offer).done[/code]

## An event was dropped, because the service refused it or too many were waiting.
signal refused(detail)

const MOST_UNSENT = 1000
const FIRST_PAUSE = 0.25
const LONGEST_PAUSE = 5.0
const WORTH_RETRYING = [408, 429, 502, 503, 504]
const BAD_TOKEN = "The token holds a character that no token has. Copy it again."

## Not "localhost", which can stall while IPv6 is tried.
@export var url := "http://127.0.0.1:8000"
@export var game := ""
@export var player := ""
@export var token := ""
## In seconds.
@export var timeout := 2.0

## The level to play next, once `set_levels` has been called.
var level = null
## While this is false, calls give their fallbacks on the next frame.
var online := true

var _http := HTTPRequest.new()
var _outbox := []
var _awaited := []
var _in_flight = null
var _due := 0.0  # when to give up on the request in flight, or else when to send the next
var _pause := FIRST_PAUSE
var _whole_levels := false


class Reply:
	signal done(value)

	var path := ""  # these two are fixed by the call, as the player may change while it waits
	var token := ""
	var route := ""
	var body := ""
	var keep := false  # whether to deliver it even after the caller has moved on
	var field := ""  # the part of the answer that the caller wants; all of it if empty
	var value = null  # the fallback, until an answer comes
	var deadline := 0.0
	var whole_levels := false


func _init() -> void:
	process_mode = PROCESS_MODE_ALWAYS
	add_child(_http)
	_http.request_completed.connect(_on_completed)


## Name the levels and get the one to play. Falls back to the easiest. `levels` is an array of names
## from easy to hard, or {"easiest": 1, "hardest": 20}, with "whole": false for real numbers.
func set_levels(levels, target := 0.5) -> Reply:
	_whole_levels = levels is Dictionary and levels.get("whole", true)
	level = levels["easiest"] if levels is Dictionary else levels[0]
	return _wanting("next", send("difficulty", {"levels": levels, "target": target}))


## Record a result from 0 to 1, and get the next level. Falls back to the present one.
func record(played_level, result: float) -> Reply:
	return _wanting("next", send("results", {"level": played_level, "result": result}))


## End a match of scored moves as the player's loss. Get what `rating` gives.
func resign(match_id = null) -> Reply:
	return send("resign", {"match": match_id})


## End a match of scored moves that the player has left. It counts for what it showed.
func leave(match_id = null) -> Reply:
	return send("leave", {"match": match_id})


## Get the player's "rating", "summary", "matches" and "left", or null. The rating has "elo", "low"
## and "high". An open end of that interval is null, so keep neither in a typed float.
func rating() -> Reply:
	return read("rating")


## Get a kind worth adding to this offer, or null. Hints: "kinds" (all of them), "fresh", "quest".
func probe(offered: Array, hints := {}) -> Reply:
	var fields := hints.duplicate()
	fields["offered"] = offered
	return _wanting("kind", send("probes", fields, false))


## Record what was on offer and what was taken, which may be null. Get the shift of taste that it
## revealed, or null. Hints: "fresh", "quest", "forced".
func observe(offered: Array, chosen, hints := {}) -> Reply:
	var fields := hints.duplicate()
	fields["offered"] = offered
	fields["chosen"] = chosen
	return _wanting("shift", send("choices", fields))


## Get the best liked of these kinds. Falls back to any one of them.
func recommend(among: Array) -> Reply:
	var reply := _wanting("kind", read("recommendation?count=1" + _among(among)))
	reply.value = among[randi() % among.size()] if among.size() > 0 else null
	return reply


## Get the item of the game's content to play next: an id, a dictionary of knobs, or null if every
## one is done. Falls back to the first of `among`, or null.
func next(among := []) -> Reply:
	var reply := _wanting("item", read("next?" + _among(among)))
	reply.value = among[0] if among.size() > 0 else null
	return reply


## Get so many items for the player to pick from. Falls back to the first of `among`.
func offer(count: int, among := []) -> Reply:
	var reply := _wanting("items", read("offer?count=%d%s" % [count, _among(among)]))
	reply.value = among.duplicate()
	reply.value.resize(int(min(count, among.size())))
	return reply


## Record which items were on offer and what was taken: one, an array of several, or null.
func pick(offered: Array, chosen) -> Reply:
	return send("picks", {"offered": offered, "chosen": chosen})


## Record how the player did on an item, from 0 to 1.
func attempt(item, result: float) -> Reply:
	return send("attempts", {"item": item, "result": result})


## Get the player's "estimate", "shifts" and "turns", or null.
func taste() -> Reply:
	return read("taste")


## Post an event to any of the player's routes, and get the answer or null.
func send(route: String, fields: Dictionary, keep := true) -> Reply:
	var event := fields.duplicate()
	event["event_id"] = Crypto.new().generate_random_bytes(16).hex_encode()
	# With every digit, or a knob at the end of its range could be rounded out of it.
	return _ask(route, JSON.stringify(event, "", false, true), keep)


## Get any of the player's routes, or null.
func read(route: String) -> Reply:
	return _ask(route, "", false)


## How many events are still to be delivered.
func unsent() -> int:
	var count := 0
	for reply in _outbox:
		count += int(reply.keep)
	return count


func _process(_delta: float) -> void:
	if _now() >= _due:
		if _in_flight:
			_http.cancel_request()
			_retry_later()
		elif _outbox.size() > 0 or not online:
			_attempt()
	for reply in _awaited.duplicate():
		if _now() >= reply.deadline:
			_awaited.erase(reply)
			if not reply.keep:
				_outbox.erase(reply)
			var wants_level: bool = reply.field == "next" and reply.path == _path()
			reply.done.emit(level if wants_level else reply.value)


func _ask(route: String, body: String, keep: bool) -> Reply:
	var reply := _new_reply(route)
	reply.body = body
	reply.keep = keep
	_awaited.append(reply)
	if _outbox.size() >= MOST_UNSENT:
		_refuse("%d events are waiting, so this one is dropped." % MOST_UNSENT)
	elif not _is_printable(reply.token):
		_refuse("%s: %s" % [route, BAD_TOKEN])
	elif online or keep:
		_outbox.append(reply)
		reply.deadline = _now() + timeout if online else 0.0
	return reply


func _new_reply(route: String) -> Reply:
	var reply := Reply.new()
	reply.path = _path()
	reply.token = token.strip_edges()
	reply.route = route
	reply.whole_levels = _whole_levels
	return reply


func _path() -> String:
	return "/v1/games/%s/players/%s/" % [game.uri_encode(), player.uri_encode()]


func _among(names: Array) -> String:
	var query := ""
	for it in names:
		query += "&among=" + str(it).uri_encode()
	return query


func _is_printable(text: String) -> bool:
	for character in text:
		if character < " " or character > "~":
			return false
	return true


func _wanting(field: String, reply: Reply) -> Reply:
	reply.field = field
	if field == "next":
		reply.value = level
	return reply


# One request at a time, so that the service sees events in the order they happened.
func _attempt() -> void:
	# With nothing to send, ask for a rating only to see whether the service is back.
	_in_flight = _outbox[0] if _outbox.size() > 0 else _new_reply("rating")
	_due = _now() + timeout
	var address: String = url.trim_suffix("/") + _in_flight.path + _in_flight.route
	var headers := ["Content-Type: application/json"]
	if _in_flight.token != "" and _is_printable(_in_flight.token):
		headers.append("Authorization: Bearer " + _in_flight.token)
	var method = HTTPClient.METHOD_GET if _in_flight.body == "" else HTTPClient.METHOD_POST
	# A request that cannot even start is given up, like any other, when it falls due.
	_http.request(address, headers, method, _in_flight.body)


func _on_completed(result: int, status: int, _headers, body) -> void:
	if not _in_flight:
		return
	if result != HTTPRequest.RESULT_SUCCESS or status in WORTH_RETRYING:
		_retry_later()
		return
	var text: String = body.get_string_from_utf8()
	if status >= 300:
		_refuse("%s: %d %s" % [_in_flight.route, status, text])
	else:
		var answer = JSON.parse_string(text)
		if not (answer is Dictionary):
			_retry_later()
			return
		_accept(answer)
	_outbox.erase(_in_flight)
	_in_flight.deadline = 0.0
	_in_flight = null
	_due = 0.0
	_pause = FIRST_PAUSE
	online = true


func _accept(answer: Dictionary) -> void:
	if answer.has("next"):
		if _in_flight.whole_levels:
			answer["next"] = int(answer["next"])  # Godot reads every JSON number as a float
		if _in_flight.path == _path():
			level = answer["next"]
	_in_flight.value = answer if _in_flight.field == "" else answer.get(_in_flight.field)


func _retry_later() -> void:
	online = false
	_in_flight = null
	_due = _now() + _pause
	_pause = min(2.0 * _pause, LONGEST_PAUSE)


func _refuse(detail: String) -> void:
	push_warning("playsense: " + detail)
	refused.emit(detail)


func _now() -> float:
	return Time.get_ticks_msec() / 1000.0
