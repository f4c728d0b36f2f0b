skip-to-content = Skip to content
nav-main = Main
nav-language = Language
nav-waiting = Waiting
nav-orders = Orders
nav-people = People
nav-ops = Operations
sign-out = Sign out

day = { $weekday } { $day } { $month }
moment = { $day } at { $hour }:{ $minute }
weekdays = Mon Tue Wed Thu Fri Sat Sun
months = Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec

home-title = Your agent orders the food. You set the limits.
home-lead = Dock is a food wholesaler’s ordering gateway. A kitchen’s AI agent orders here under a signed mandate, and a person decides whatever goes beyond it.
home-kitchen = Open your kitchen
home-agents = Guide for agents
home-mandate = Your terms
home-mandate-text = Budget, categories and allergens are checked on every order.
home-sign-off = Your sign-off
home-sign-off-text = A large or doubtful order waits for a passkey on your phone.
home-proof = Your proof
home-proof-text = Every order has a signed receipt that can be checked offline.

ops-signed-in = You are signed in as the wholesaler’s staff.
ops-staff = Staff

go-back = Go back
go-home = Go to your kitchen
problem-not-found = Page not found
problem-not-found-text = Check the address. If it is an order, it may belong to another kitchen than the one you signed in to.
problem-signed-out = You are signed out
problem-signed-out-text = Your session has ended, and nothing was changed. Open the page again to sign in.
problem-elsewhere = Sent from another address
problem-elsewhere-text = Nothing was changed. Open Dock at { $url } and try again.
problem-invalid = The form could not be read
problem-invalid-text = Nothing was changed. Check the form, allow JavaScript, and try again.
problem-passkey = The passkey was not accepted
problem-passkey-text = Nothing was changed. Try again, and if your access has ended, ask for a new invite.
problem-invite-gone = This invite no longer works
problem-invite-gone-text = It has been used, stopped or has expired. Ask for a new one.
problem-not-allowed = You cannot do that
problem-not-allowed-text = Your role in this kitchen does not allow it. Nothing was changed.
problem-changed = Something has changed
problem-changed-text = This can no longer be done. Open the page again to see how things stand.
problem-fault = Something went wrong
problem-fault-text = The fault is ours. Try again in a moment.
