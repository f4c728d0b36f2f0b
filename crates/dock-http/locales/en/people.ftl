sign-in = Sign in
sign-in-title = Welcome back
sign-in-text = Use your passkey: the fingerprint, face or PIN that unlocks this device.
sign-in-no-passkey = No passkey yet? Ask a colleague or your wholesaler for an invite.
passkey-unsupported = This browser cannot use passkeys here. Open the page in an up-to-date browser, over HTTPS.
passkey-cancelled = The passkey was not used, so nothing was changed. You can try again.
passkey-failed = That did not work. Check your connection and try again.
passkey-no-script = Passkeys need JavaScript, which is turned off.

role-manager = Manager
role-approver = Approver
role-approver-named = Approver: { $approver }
role-staff = Staff

invite-title = You are invited
invite-text = A passkey takes the place of a password. You unlock it with your fingerprint, face or PIN, so make it on the phone that you carry.
invite-name = Your name (optional)
invite-create = Create passkey
invite-expires = The link works once, until { $when }.
invite-held = The link opens on { $when }, or as soon as one of the kitchen’s people confirms it.

people-you = You
people-since = Joined { $day }
people-invite = Invite someone
people-invite-role = Role
people-invite-text = Approvers sign orders. Managers invite people. Only the approvers that the mandate names can sign.
people-invite-make = Make invite link
people-link = The invite is ready
people-link-text = Send this link to that one person. Whoever opens it can join, and it is shown only now.
people-copy = Copy link
people-copied = Copied
people-open-invites = Open invites

changes-title = From the wholesaler
change-invite = An invite to your kitchen
change-key = A new signing key for your mandates
change-key-text = Whoever holds it sets what your agents may buy. Compare it with your organisation’s key:
change-from = It takes effect on { $when }. If you did not expect it, stop it.
change-open = It can be used now. If you did not expect it, stop it.
change-confirm = Confirm
change-stop = Stop
