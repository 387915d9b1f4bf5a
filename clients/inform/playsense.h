! Lets `playsense story` manage an Inform 6 story. Compile for Glulx, and include this file twice:
!
!     Include "playsense";  Include "Parser";  Include "VerbLib";  Include "playsense";
!
! Under any other interpreter the story plays as written, with no distractions.
! docs/inform.md describes the classes and the protocol.

System_file;

#Ifndef PLAYSENSE_PROTOCOL;

Constant PLAYSENSE_PROTOCOL 1;
#Ifndef TARGET_GLULX;
Message fatalerror "playsense.h needs Glulx: compile with -G.";
#Endif;

Replace L__M PS_LibraryMessage;
Replace KeyboardPrimitive PS_LibraryLine;
Replace KeyCharPrimitive PS_LibraryKey;
Replace KeyDelay PS_LibraryKeyDelay;
Replace glk_fileref_create_by_prompt PS_LibraryFilePrompt;

#Ifnot;

! ---- What an author uses -----------------------------------------------------------------------

Constant PS_LONGEST_REST 51;

! A kind of action, such as talking. Its name is one word, and `covers` lists its actions.
Class PlayerKind
  with covers -1,
       ps_count 0, ps_rested 0, ps_wanted false;

! A thing that the player can do something with. `offers` lists the kinds.
Class Offering
  with offers nothing,
       ps_used_on (-PS_LONGEST_REST);

! A thing of one kind, kept off stage until the manager asks for that kind.
Class Distraction
 class Offering
  with on_arrival [; print_ret "You notice ", (a) self, "."; ],
       on_leaving [; print_ret (The) self, " ", (isorare) self, " gone."; ],
       ps_shown 0;

! Define this, above the second Include, to return the Offering that the plot needs used next.
#Stub QuestStep 0;

! ---- The turn ----------------------------------------------------------------------------------

Global ps_room;          ! where this turn was offered; nothing between turns
Global ps_quest;         ! the Offering that the plot needed then
Global ps_acted;         ! whether the player has acted since
Global ps_kind;          ! the kind of that action, if it had one
Global ps_target;        ! and what it was done to
Global ps_shows;         ! how many distractions have been shown

Object "(playsense)" LibraryExtensions
  with ext_initialise [;
           if (PS_Managed()) { PS_CaptureText(); PS_Ask(PS_SayHello); }
       ],
       ext_gamepreroutine [;
           if (ps_room && actor == player) PS_NoteAction();
           rfalse;
       ],
       ext_identifyglkobject [ phase;
           ! Undo and restore end here, and bring back a turn that the manager has left behind.
           if (phase == 2) ps_room = nothing;
           rfalse;
       ];

! A turn runs from one prompt to the next that follows an action.
[ L__M act n x1 x2;
    if (act ~= ##Prompt || ~~PS_Managed()) return PS_LibraryMessage(act, n, x1, x2);
    if (ps_room && ps_acted) PS_EndTurn();
    if (ps_room == nothing && deadflag == 0) PS_BeginTurn();
];

[ PS_BeginTurn kind thing;
    objectloop (thing ofclass Distraction)
        if (parent(thing) && ~~TestScope(thing)) remove thing;
    if (location == thedark) return;
    objectloop (kind ofclass PlayerKind) kind.ps_count = kind.ps_rested = 0;
    LoopOverScope(PS_Tally);
    ps_quest = QuestStep();
    if (~~(ps_quest ofclass Offering && TestScope(ps_quest))) ps_quest = nothing;
    PS_Ask(PS_SayOffer);
    objectloop (kind ofclass PlayerKind) kind.ps_wanted = PS_AnswerNames(kind);
    PS_Furnish();
    ps_room = real_location; ps_acted = false; ps_kind = ps_target = nothing;
];

[ PS_Tally thing kind rested;
    if (thing ofclass Distraction || ~~(thing ofclass Offering)) return;
    rested = turns - thing.ps_used_on;
    if (rested > PS_LONGEST_REST) rested = PS_LONGEST_REST;
    objectloop (kind ofclass PlayerKind)
        if (PS_Lists(thing, offers, kind)) {
            kind.ps_count++;
            if (rested > kind.ps_rested) kind.ps_rested = rested;
        }
];

! Make the distractions in the room those that the manager wants.
[ PS_Furnish kind thing stalest;
    objectloop (thing ofclass Distraction && parent(thing)) {
        if (thing.offers.ps_wanted) thing.offers.ps_wanted = false;
        else { PS_Announce(thing, on_leaving); remove thing; }
    }
    objectloop (kind ofclass PlayerKind && kind.ps_wanted) {
        stalest = nothing;
        objectloop (thing ofclass Distraction && thing.offers == kind)
            if (stalest == nothing || thing.ps_shown < stalest.ps_shown) stalest = thing;
        stalest.ps_shown = ++ps_shows;
        move stalest to ScopeCeiling(player);
        PS_Announce(stalest, on_arrival);
    }
];

[ PS_Announce thing message; new_line; PrintOrRun(thing, message); ];

! Of several commands on one line, the first that takes up an offer is the choice.
[ PS_NoteAction;
    ps_acted = true;
    if (ps_kind || real_location ~= ps_room) return;
    if (inp1 > 1) PS_NoteTarget(inp1);
    if (inp2 > 1 && ps_kind == nothing) PS_NoteTarget(inp2);
];

[ PS_NoteTarget thing kind;
    if (~~(thing ofclass Offering)) return;
    objectloop (kind ofclass PlayerKind)
        if (PS_Offered(thing, kind) && PS_Lists(kind, covers, action)) {
            ps_kind = kind; ps_target = thing; thing.ps_used_on = turns + 1;
            return;
        }
];

[ PS_Offered thing kind;
    if (thing ofclass Distraction) return thing.offers == kind;
    return kind.ps_count && PS_Lists(thing, offers, kind);
];

[ PS_EndTurn;
    PS_Ask(PS_SayDid);
    if (ps_target ofclass Distraction) remove ps_target;
    ps_room = nothing;
];

[ PS_Lists owner list item i;
    for (i = 0 : i < owner.#list / WORDSIZE : i++)
        if (owner.&list-->i == item) rtrue;
    rfalse;
];

! ---- The questions -----------------------------------------------------------------------------

[ PS_SayHello kind thing pool;
    print "hello ", PLAYSENSE_PROTOCOL;
    objectloop (kind ofclass PlayerKind) {
        pool = 0;
        objectloop (thing ofclass Distraction && thing.offers == kind) pool++;
        print " ", (object) kind, ":", pool;
    }
];

[ PS_SayOffer kind;
    print "offer";
    objectloop (kind ofclass PlayerKind && kind.ps_count) {
        print " ", (object) kind, ":", kind.ps_count, ":", kind.ps_rested;
        if (ps_quest && ps_quest.offers == kind) print ":quest";
    }
];

[ PS_SayDid;
    print "did ";
    if (ps_kind) print (object) ps_kind; else print "-";
    if (ps_target ofclass Distraction) print " distraction";
    if (ps_target && ps_target == ps_quest && ps_quest.offers == ps_kind) print " quest";
    if (real_location ~= ps_room) print " moved";
];

[ PS_SayRead; print "read"; ];

! ---- The link: Glk data files, which the manager has joined to its pipes -----------------------

Array ps_questions -> $E0 'p' 's' 'q' 'u' 'e' 's' 't' 'i' 'o' 'n' 's' 0;
Array ps_answers -> $E0 'p' 's' 'a' 'n' 's' 'w' 'e' 'r' 's' 0;
Array ps_text -> $E0 'p' 's' 't' 'e' 'x' 't' 0;
Array ps_save -> $E0 'p' 's' 's' 'a' 'v' 'e' 0;

Constant PS_LONGEST_LINE 4096;
Array ps_answer -> PS_LONGEST_LINE;
Array ps_word -> PS_LONGEST_LINE;
Global ps_length;

! Asked afresh each time, since a saved game may come from another interpreter.
[ PS_Managed file found;
    file = glk_fileref_create_by_name(fileusage_Data, ps_text, 0);
    if (file == 0) rfalse;
    found = glk_fileref_does_file_exist(file);
    glk_fileref_destroy(file);
    return found;
];

[ PS_Open title mode opener file stream;
    file = glk_fileref_create_by_name(fileusage_Data, title, 0);
    stream = opener(file, mode, 0);
    glk_fileref_destroy(file);
    if (stream == 0) quit;
    return stream;
];

! Glk has no flush, so a stream is closed after each line. No answer means that the manager is gone.
[ PS_Ask question screen stream;
    screen = glk_stream_get_current();
    stream = PS_Open(ps_questions, filemode_Write, glk_stream_open_file);
    glk_stream_set_current(stream);
    question(); new_line;
    glk_stream_set_current(screen);
    glk_stream_close(stream, 0);

    stream = PS_Open(ps_answers, filemode_Read, glk_stream_open_file);
    ps_length = glk_get_line_stream(stream, ps_answer, PS_LONGEST_LINE) - 1;
    glk_stream_close(stream, 0);
    if (ps_length < 0) quit;
];

[ PS_AnswerNames kind length start end;
    length = PrintAnyToArray(ps_word, PS_LONGEST_LINE, PS_PrintKind, kind);
    for (start = 0 : start + length <= ps_length : start++) {
        for (end = start : end < start + length && ps_answer->end == ps_word->(end - start) : end++);
        if (end == start + length && (end == ps_length || ps_answer->end == ' ')) rtrue;
    }
    rfalse;
];

[ PS_PrintKind kind; print " ", (object) kind; ];

! ---- The player's screen and keyboard, which the manager stands in for -------------------------

[ PS_CaptureText;
    if (glk_window_get_echo_stream(gg_mainwin)) return;
    glk_window_set_echo_stream(
        gg_mainwin, PS_Open(ps_text, filemode_Write, glk_stream_open_file_uni));
];

[ PS_Read;
    glk_stream_close(glk_window_get_echo_stream(gg_mainwin), 0);
    PS_Ask(PS_SayRead);
    PS_CaptureText();
];

[ KeyboardPrimitive line words i;
    if (~~PS_Managed()) return PS_LibraryLine(line, words);
    PS_Read();
    for (i = 0 : i < ps_length && i < INPUT_BUFFER_LEN - WORDSIZE : i++)
        line->(WORDSIZE + i) = ps_answer->i;
    line-->0 = i;
    Tokenise__(line, words);
];

[ KeyCharPrimitive window no_status;
    if (~~PS_Managed()) return PS_LibraryKey(window, no_status);
    PS_Read();
    if (ps_length) return ps_answer->0;
    return keycode_Return;
];

[ KeyDelay tenths;
    if (~~PS_Managed()) return PS_LibraryKeyDelay(tenths);
    return 0;
];

! There is one saved game. A transcript would take the echo stream, so other files are refused.
[ glk_fileref_create_by_prompt usage mode rock;
    if (~~PS_Managed()) return PS_LibraryFilePrompt(usage, mode, rock);
    if (usage ~= fileusage_SavedGame) return 0;
    return glk_fileref_create_by_name(usage, ps_save, rock);
];

#Endif;
