// Runs on a page that had to be the reply to a post, such as a refused form or an embed. It makes
// a reload, or Back, fetch the page instead of sending that post again.
"use strict";
history.replaceState(history.state, "", location.href);
