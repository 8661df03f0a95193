/* Keeping a database's password out of messages, wherever its URI was given. */
#ifndef ERGO_BASE_PASSWORDS_H
#define ERGO_BASE_PASSWORDS_H

/* Take what follows "://USER:" up to its "@", and what follows "password=", out of the text. */
void ergo_hide_passwords(char *text);

#endif
