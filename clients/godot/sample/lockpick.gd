extends VBoxContainer
## Taste picks the chests on offer, and difficulty the speed of the needle.

const KINDS = ["gold", "maps", "potions", "swords", "books"]

var playsense := Playsense.new()
var news := Label.new()
var chests := HBoxContainer.new()
var needle := ProgressBar.new()
var stop := Button.new()
var status := Label.new()

var offer := []
var level := 1
var sweep := 0.0


func _ready() -> void:
	playsense.game = "lockpick"
	playsense.player = "p1"
	for node in [playsense, news, chests, needle, stop, status]:
		add_child(node)
	news.text = "Choose a chest."
	stop.text = "Stop"
	stop.disabled = true
	stop.pressed.connect(_on_stop)
	await playsense.set_levels({"easiest": 1, "hardest": 20}, 0.7).done
	_offer_chests()


func _process(delta: float) -> void:
	if not stop.disabled:
		sweep += delta * (level + 1) / 4.0
		needle.value = 100.0 * abs(fmod(sweep + 1.0, 2.0) - 1.0)


func _offer_chests() -> void:
	var favourite = await playsense.recommend(KINDS).done
	var others := KINDS.duplicate()
	others.erase(favourite)
	offer = [favourite, others[randi() % others.size()]]
	var probe = await playsense.probe(offer, {"kinds": KINDS}).done
	if probe != null:
		offer.append(probe)
	offer.sort()

	var link = "The service is down."
	if playsense.online:
		var taste = await playsense.taste().done
		link = _liking_in_words(taste, favourite)
	level = playsense.level
	status.text = "Level %d. %s" % [level, link]
	for kind in offer:
		var chest := Button.new()
		chest.text = kind
		chest.pressed.connect(_on_chest.bind(kind))
		chests.add_child(chest)


## A liking shows once even the low end of its interval is above an even share.
func _liking_in_words(taste, kind: String) -> String:
	if taste != null and taste.estimate.has(kind) and taste.estimate[kind].low > 1.0 / KINDS.size():
		return "You seem to like %s." % kind
	return "It cannot tell yet what you like."


func _on_chest(kind: String) -> void:
	playsense.observe(offer, kind)  # nothing here needs the answer
	for chest in chests.get_children():
		chest.queue_free()
	news.text = "Stop the bar between 40% and 60%."
	sweep = 0.0
	stop.disabled = false
	stop.grab_focus()


func _on_stop() -> void:
	stop.disabled = true
	var opened: bool = abs(needle.value - 50.0) <= 10.0
	news.text = ("It opens!" if opened else "The pick snaps.") + " Choose a chest."
	await playsense.record(level, 1.0 if opened else 0.0).done
	_offer_chests()
