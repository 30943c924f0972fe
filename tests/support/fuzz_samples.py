"""Small files that use every feature of their format."""

CLASSIC = """; a comment
(HELLO) START
(I'M = YOU'RE 2 ((0 YOU'RE 0) (PRE (YOU ARE 3) (=LIKE))))
(CAT DLIST(/PET)) (DOG DLIST(/PET)) (WHY (=LIKE))
(LIKE 10 ((0 (*AM ARE) 0 LIKE 1 0) (SO 5) (NEWKEY)) ((0) (=MY)))
(MY = YOUR 2 ((0 YOUR 0 (/PET) 0) (YOUR 4 5)) ((0) (GO ON)))
(MEMORY MY (0 YOUR 0 = A 3) (0 YOUR 0 = B 3) (0 YOUR 0 = C 3) (0 YOUR 0 = D 3))
(NONE ((0) (I SEE) (WELL)))
()
"""
KEYED = """initial: Hello.
final: Bye.
quit: bye
pre: i'm i am
post: my your
synon: pet cat dog
key: xnone
  decomp: *
    reasmb: I see.
key: am 2
  decomp: * i am *
    reasmb: goto my
    reasmb: Why (2) ?
key: my
  decomp: $ * my *
    reasmb: Earlier, your (2)
  decomp: * my @pet *
    reasmb: Your (2) (3)
"""
CASCADE = r"""# a comment
s/\bi'?m\b/i am/
s/^(?:so|ok){1,2} +//g
s/.*my (?P<pet>cat|dog) (.*)/Your \g<pet> \2?/c
s//Tell me of your \1./
s/.*/I see \/ go on./
"""
STUDY = """title = "A study"
format = "mutual"
matching = "queue"
chat_seconds = 90.5
seed = 7
exclude = ["pasted"]
consent = {text = "Agree?", version = 2}
[witnesses.human]
weight = 2
[witnesses.doctor]
bot = "eliza"
target = 10
script = "therapist"
[[check.questions]]
id = "q"
text = "Which?"
choices = ["a", "b"]
correct = "a"
[[survey.questions]]
id = "fun"
text = "Fun?"
type = "scale"
max = 7
[prolific]
return_url = "https://example.org/{code}"
codes = {completed = "C1"}
[pace]
usual_seconds = 9
usual_chars = 30
usual_heard_chars = 30
chars_power = 0.5
heard_power = 0.1
wordiness = {doctor = [0.5, 1.2]}
people = [{seconds = [3, 4.5], capitals = true}]
"""
DELAYS = 'Recorded in May\nsender;delay_s;chars\na;3,5;20\n"b";10;\n\nb;0;7\n'
TABLES = {
    "table.csv": "Year 9\nwitness,verdict,confidence,judge_id,format,excluded\n"
    'eliza,human,70%,j1,two-party,false\n"a, b",bot,55%,2,mutual,\nhuman,unsure,,j1,mutual,yes\n',
    "table.jsonl": '{"witness": "eliza", "judged_human": true, "confidence": 70, "judge_id": 1}\n'
    '{"witness": "human", "judged_human": null, "confidence": 55, "excluded": false}\n',
}
COMMAND = {
    "id": "c1",
    "game": "g",
    "conversation": "A",
    "text": "hi",
    "half": "left",
    "pastes": 1,
    "choice": "human",
    "confidence": 70,
    "chips": ["gut"],
    "form": "check",
    "answers": {"q": 1},
}
