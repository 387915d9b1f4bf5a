! The Inform 6 library needs a file of this name to compile for Glulx, and Debian's inform6-library
! leaves it out. This stand-in has only the Glk calls that the library and playsense.h make, by
! their numbers in the Glk specification. If you have the real infglk.h, use that.

System_file;

Constant style_Normal 0;
Constant style_Header 3;
Constant style_Subheader 4;
Constant style_Alert 5;
Constant style_Note 6;
Constant style_BlockQuote 7;
Constant style_Input 8;
Constant gestalt_Sound 8;
Constant filemode_Write 1;
Constant filemode_Read 2;
Constant fileusage_Data 0;
Constant fileusage_SavedGame 1;
Constant keycode_Return -6;

[ glk_gestalt what detail; return glk($04, what, detail); ];

[ glk_window_iterate win rock; return glk($20, win, rock); ];
[ glk_window_open beside how size type rock; return glk($23, beside, how, size, type, rock); ];
[ glk_window_close win counts; glk($24, win, counts); ];
[ glk_window_get_size win width height; glk($25, win, width, height); ];
[ glk_window_set_arrangement win how size key; glk($26, win, how, size, key); ];
[ glk_window_get_type win; return glk($28, win); ];
[ glk_window_get_parent win; return glk($29, win); ];
[ glk_window_clear win; glk($2A, win); ];
[ glk_window_move_cursor win x y; glk($2B, win, x, y); ];
[ glk_window_get_stream win; return glk($2C, win); ];
[ glk_window_set_echo_stream win stream; glk($2D, win, stream); ];
[ glk_window_get_echo_stream win; return glk($2E, win); ];
[ glk_set_window win; glk($2F, win); ];

[ glk_stream_iterate stream rock; return glk($40, stream, rock); ];
[ glk_stream_open_file file mode rock; return glk($42, file, mode, rock); ];
[ glk_stream_open_file_uni file mode rock; return glk($138, file, mode, rock); ];
[ glk_stream_open_memory text length mode rock; return glk($43, text, length, mode, rock); ];
[ glk_stream_close stream counts; glk($44, stream, counts); ];
[ glk_stream_set_current stream; glk($47, stream); ];
[ glk_stream_get_current; return glk($48); ];

[ glk_fileref_create_by_name usage title rock; return glk($61, usage, title, rock); ];
[ glk_fileref_create_by_prompt usage mode rock; return glk($62, usage, mode, rock); ];
[ glk_fileref_destroy file; glk($63, file); ];
[ glk_fileref_iterate file rock; return glk($64, file, rock); ];
[ glk_fileref_does_file_exist file; return glk($67, file); ];

[ glk_put_char_stream stream letter; glk($81, stream, letter); ];
[ glk_put_buffer text length; glk($84, text, length); ];
[ glk_put_buffer_stream stream text length; glk($85, stream, text, length); ];
[ glk_set_style which; glk($86, which); ];
[ glk_get_line_stream stream text length; return glk($91, stream, text, length); ];
[ glk_char_to_lower letter; return glk($A0, letter); ];
[ glk_char_to_upper letter; return glk($A1, letter); ];

[ glk_select event; glk($C0, event); ];
[ glk_request_line_event win text length typed; glk($D0, win, text, length, typed); ];
[ glk_request_char_event win; glk($D2, win); ];
[ glk_cancel_char_event win; glk($D3, win); ];
[ glk_request_timer_events milliseconds; glk($D6, milliseconds); ];
[ glk_schannel_iterate channel rock; return glk($F0, channel, rock); ];
