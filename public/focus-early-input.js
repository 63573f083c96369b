// Runs before the panel's own scripts have loaded. See components/composer/early-input.ts.
document.getElementById("early-input").focus();
