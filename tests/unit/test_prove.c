/* The prover on written questions: what it reads, what it proves, and where it must hold back. */
#include <errno.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>
#include <jansson.h>

#include "core/base/memory.h"
#include "core/logic/prove.h"
#include "core/logic/z3.h"

#define YES_OR_NO "Yes|No|Cannot be determined"

typedef struct {
    const char *context, *question;
    const char *options; /* Parted by "|". */
    const char *answer;  /* NULL if there must be no proof. */
} question;

static const char *ask(ergo_arena *arena, const question *q, const atomic_bool *cancelled,
                       ergo_proved *proved)
{
    const char *options[8];
    ergo_prove_request request = {q->context, q->question, options, 0, cancelled};
    for (const char *at = q->options; *at; at += *at == '|') {
        options[request.n_options++] = ergo_arena_text(arena, at, strcspn(at, "|"));
        at += strcspn(at, "|");
    }
    ergo_error err;
    assert_int_equal(ergo_prove(arena, &request, proved, &err), ERGO_OK);
    return proved->answer == ERGO_NO_ANSWER ? NULL : options[proved->answer];
}

static void check_answers(const question *cases, size_t count)
{
    for (const question *q = cases; q < cases + count; q++) {
        ergo_arena arena = {0};
        ergo_proved proved;
        const char *answer = ask(&arena, q, NULL, &proved);
        if (strcmp(answer ? answer : "", q->answer ? q->answer : "") != 0)
            fail_msg("%s %s: got %s", q->context, q->question, answer ? answer : "no proof");
        ergo_arena_free(&arena);
    }
}

static void sentences_become_formulas(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"If the tank is full and the valve isn't open, the pump stops.",
         "full(the tank) ∧ ¬open(the valve) → stop(the pump)"},
        {"The deal closes only if Ann signs.", "close(the deal) → sign(Ann)"},
        {"The form was signed by Ann.", "sign(Ann, the form)"},
        {"Only members may vote.", "∀x (may vote(x) → member(x))"},
        {"No guest shall smoke.", "∀x (guest(x) → ¬may smoke(x))"},
        {"Guests needn't register.", "∀x (guest(x) → ¬must register(x))"},
        {"Not every pilot owns a plane.", "¬∀x (pilot(x) → own(x, a plane))"},
        {"Every clerk whose manager agrees may leave.",
         "∀x (clerk(x) ∧ agree(x's manager) → may leave(x))"},
        {"If a farmer owns a donkey, she feeds it.",
         "∀x (farmer(x) → ∀y (donkey(y) → (own(x, y) → feed(x, y))))"},
        {"All and only the pilots who fly get a badge.",
         "∀x (pilot(x) ∧ fly(x) → get(x, a badge)) ∧ ∀x (get(x, a badge) → pilot(x) ∧ fly(x))"},
        {"Only those who fly get a badge.", "∀x (get(x, a badge) → fly(x))"},
        {"Neither pilots nor cooks smoke.", "∀x (pilot(x) → ¬smoke(x)) ∧ ∀x (cook(x) → ¬smoke(x))"},
        {"Not one pilot smokes.", "∀x (pilot(x) → ¬smoke(x))"},
        {"Bo stays unless it rains, and Cy leaves.", NULL},
        {"Bo is neither tall nor a pilot.", "¬(tall(Bo) ∨ pilot(Bo))"},
        {"The crate weighs at least 2.5 kg.", "be(the crate) ≥ 2.5 kg"},
        {"Bo is a subject teacher.", "teacher(Bo) ∧ subject(Bo)"},
        {"Bo is not tall and rich.", NULL},
        {"Bo sings and dances or Cy leaves and Di stays.", NULL},
        {"Members usually vote.", NULL},
        {"She has paid.", NULL},
        {"Colourless green of the.", NULL},
    };
    for (size_t i = 0; i < ERGO_COUNT(cases); i++) {
        ergo_arena arena = {0};
        ergo_proved proved;
        ask(&arena, &(question){cases[i][0], "So?", YES_OR_NO, NULL}, NULL, &proved);
        assert_int_equal(proved.sentences.count, 1);
        const char *formula = proved.sentences.items->formula;
        assert_string_equal(formula ? formula : "unread", cases[i][1] ? cases[i][1] : "unread");
        ergo_arena_free(&arena);
    }
}

static void questions_are_proved(void **state)
{
    (void)state;
    static const question cases[] = {
        {"All A are B. Some C are A.", "Which of the following must be true?",
         "Some C are B.|All C are B.|No C are B.|All B are A.", "Some C are B."},
        {"Some pens are books. No book is a table. Conclusion: Some pens are not tables.",
         "Is the argument valid?", "Valid|Invalid", "Valid"},
        {"Premise 1: All flowers need water. Premise 2: Roses need water. Conclusion: Roses are "
         "flowers.",
         "Is this syllogism valid or invalid?", "Valid|Invalid", "Invalid"},
        {"If P then Q. Not Q. Therefore, not P.", "Is the argument valid?", "Valid|Invalid",
         "Valid"},
        {"Six speakers—Fay, Gil, Hal, Ida, Jon, and Kim—will each speak once, one at a time. The"
         " order is subject to the following conditions: Fay must speak before Gil. Hal speaks "
         "immediately after Ida. Jon cannot speak first. Kim speaks either first or last.",
         "Which one of the following could be the order in which the speakers speak, from first "
         "to last?",
         "Kim, Fay, Ida, Hal, Jon, Gil|Jon, Fay, Ida, Hal, Gil, Kim|Kim, Gil, Ida, Hal, Jon, "
         "Fay|Fay, Kim, Ida, Hal, Jon, Gil",
         "Kim, Fay, Ida, Hal, Jon, Gil"},
        {"Six speakers—Fay, Gil, Hal, Ida, Jon, and Kim—will each speak once, one at a time. The"
         " order is subject to the following conditions: Fay must speak before Gil. Hal speaks "
         "immediately after Ida. Jon cannot speak first. Kim speaks either first or last.",
         "If Ida speaks fifth, which one of the following must be true?",
         "Kim speaks first.|Fay speaks second.|Jon speaks fourth.", "Kim speaks first."},
        {"Seven films, F, G, H, J, K, L and M, are shown one after another. F is shown before G "
         "but after H. K is shown fourth. If L is shown first, then M is shown last. There is "
         "exactly one film between H and J.",
         "Which one of the following CANNOT be true?",
         "G is shown second.|H is shown first.|J is shown third.", "G is shown second."},
        {"Ann earns more than Bo, and Cy earns less than Bo.", "Who earns the most?", "Ann|Bo|Cy",
         "Ann"},
        {"Six cars are parked in a row. The Ford is third from the left. There are exactly two "
         "cars "
         "between the Ford and the Audi.",
         "Which must be true?", "The Audi is leftmost.|The Audi is rightmost.",
         "The Audi is rightmost."},
        {"Seven clients are seen in turn. Ray is seen no later than third. Sam is seen before Ray.",
         "Which must be false?", "Sam is seen third.|Sam is seen first.", "Sam is seen third."},
        {"You need a badge to enter the lab. Kai doesn't have a badge.", "Can Kai enter the lab?",
         YES_OR_NO, "No"},
        {"Ann is taller than Bo but shorter than Cy. Di is shorter than Bo.", "Who is the tallest?",
         "Cy|Ann|Bo|Di", "Cy"},
        {"If the alarm rings, the doors lock. If the lights fail, the lifts stop. The alarm "
         "rings.",
         "Do the lifts stop?", YES_OR_NO, "Cannot be determined"},
        {"A member may vote if she has paid and has registered. Lena is a member who has paid.",
         "May Lena vote?", YES_OR_NO, "Cannot be determined"},
        {"Orders over 50 euros ship free. Other orders do not. This order is 35 euros.",
         "Does this order ship free?", YES_OR_NO, "No"},
        {"Orders of $50 or more ship free. Other orders do not. Devon's order comes to $50.",
         "Does Devon's order ship free?", YES_OR_NO, "Yes"},
        {"Employees who have worked here for at least two years are entitled to a sabbatical. "
         "Priya is an employee and has worked here for three years.",
         "Is Priya entitled to a sabbatical?", YES_OR_NO, "Yes"},
        {"Employees with at least 2 years of service are eligible for a sabbatical. Other "
         "employees are not. Priya is an employee with 18 months of service.",
         "Is Priya eligible for a sabbatical?", YES_OR_NO, "No"},
        {"Applicants must be at least 18 to enrol. Sam is 17.", "Can Sam enrol?", YES_OR_NO, "No"},
        {"Visitors may enter the lab only if they are accompanied by a member of staff. Joe is a"
         " visitor. He is not accompanied by a member of staff.",
         "May Joe enter the lab?", YES_OR_NO, "No"},
        {"Visitors are not allowed in the lab unless they wear goggles. Joe, a visitor, is not "
         "wearing goggles.",
         "Is Joe allowed in the lab?", YES_OR_NO, "No"},
        {"All employees except interns receive a laptop. Kim is an employee but not an intern.",
         "Does Kim get a laptop?", YES_OR_NO, "Yes"},
        {"A claim is rejected if it is submitted after 31 March or is not signed. Ann's claim "
         "was signed and was submitted on 2 April.",
         "Is Ann's claim rejected?", YES_OR_NO, "Yes"},
        {"If the tank is full and the valve is not open, the pump stops. The tank is full. The "
         "valve is closed.",
         "Does the pump stop?", YES_OR_NO, "Yes"},
        {"Anyone who has a valid ticket may board. Tom has a ticket.", "May Tom board?", YES_OR_NO,
         "Cannot be determined"},
        {"Managers can approve expenses. Interns cannot approve expenses. Zoe can approve "
         "expenses.",
         "Is Zoe an intern?", YES_OR_NO, "No"},
        {"If the test fails, the build stops. In that case the team is paged. The test did not "
         "fail.",
         "Is the team paged?", YES_OR_NO, "Cannot be determined"},
        {"Whenever the backup fails, the engineer is paged. Last night the engineer was not "
         "paged.",
         "Did the backup fail last night?", YES_OR_NO, "No"},
        {"Neither Ann nor Bob may sign contracts. Only those who may sign contracts attend the "
         "meeting.",
         "Does Bob attend the meeting?", YES_OR_NO, "No"},
        {"To be eligible for the grant, a business must have fewer than 50 employees. Acme is a "
         "business with 80 employees.",
         "Is Acme eligible for the grant?", YES_OR_NO, "No"},
        {"Children under 5 travel free. Mia is a child aged 4.", "Does Mia travel free?", YES_OR_NO,
         "Yes"},
        {"Bags weighing more than 23 kg incur a fee. Lee's bag weighs 25 kg.",
         "Does Lee's bag incur a fee?", YES_OR_NO, "Yes"},
        {"A parcel is sent by courier when it is fragile or worth more than £100; otherwise it "
         "goes by post. This parcel is worth £80 and is not fragile.",
         "Does this parcel go by post?", YES_OR_NO, "Yes"},
        {"Everyone on the team is either an engineer or a designer. No designer has admin "
         "access. Pat is on the team and has admin access.",
         "Which must be true?", "Pat is an engineer.|Pat is a designer.|Pat is a manager.",
         "Pat is an engineer."},
        {"Members can borrow up to five books. Tom is a member.", "Can Tom borrow seven books?",
         YES_OR_NO, "No"},
        {"Refunds are available only to customers who have a receipt. Ann does not have a "
         "receipt.",
         "Is a refund available to Ann?", YES_OR_NO, "No"},
        {"Ann and Bob own a dog. Anyone who owns a dog pays a tax.", "Does Ann pay a tax?",
         YES_OR_NO, "Yes"},
        {"Students or teachers get a discount. Ann is a student.", "Does Ann get a discount?",
         YES_OR_NO, "Yes"},
        {"A student or a teacher may borrow the key. Ann is a student.", "May Ann borrow the key?",
         YES_OR_NO, "Yes"},
        {"Guests may not smoke or drink. Al is a guest.", "May Al drink?", YES_OR_NO, "No"},
        {"Guests must register. Al is a guest.", "May Al register?", YES_OR_NO, "Yes"},
        {"Tom has three points. Drivers with three points are banned. Tom is a driver.",
         "Is Tom banned?", YES_OR_NO, "Yes"},
        {"Ann and Bob cannot both attend. Ann attends.", "Does Bob attend?", YES_OR_NO, "No"},
        {"Tom failed to pay. Anyone who has not paid is fined.", "Is Tom fined?", YES_OR_NO, "Yes"},
        {"Grants\nTo get a grant, a club must:\n(a) be registered; and\n(b) keep accounts.\nThe "
         "chess club does not keep accounts.",
         "Can the chess club get a grant?", YES_OR_NO, "No"},
        {"A pass is cancelled if any of the following applies:\n- it is lent;\n- it is "
         "copied.\nAnn's pass was copied.",
         "Is Ann's pass cancelled?", YES_OR_NO, "Yes"},
        {"Under this policy, a guest may swim only if she has showered. There are no other "
         "conditions. Ann is a guest who has showered.",
         "May Ann swim?", YES_OR_NO, "Yes"},
        {"Visitors must wear a badge. Tom is a visitor. He did not wear a badge.",
         "Did Tom break the rule?", YES_OR_NO, "Yes"},
        {"The tenant is fined if the tenant smokes. Tom is the tenant. Tom smokes.",
         "Is Tom fined?", YES_OR_NO, "Yes"},
        {"A permit is required for any boat that has an engine. This boat has an engine.",
         "Does this boat need a permit?", YES_OR_NO, "Yes"},
        {"Drivers who have a clean licence may hire a van. Ann is a driver. Her licence is clean.",
         "May Ann hire a van?", YES_OR_NO, "Yes"},
        {"Crates heavier than 9 kg go by rail. Lighter crates do not. This crate weighs 4 kg.",
         "Does this crate go by rail?", YES_OR_NO, "No"},
        {"The vote counts only if at least six members are present. Four members are present.",
         "Does the vote count?", YES_OR_NO, "No"},
        {"Passing the audit is necessary for trading. Acme did not pass the audit.",
         "May Acme trade?", YES_OR_NO, "No"},
        {"All tickets are refundable. Sale tickets are not refundable. This ticket is a sale "
         "ticket.",
         "Is this ticket refundable?", YES_OR_NO, "No"},
        {"If the fuse blows, the lamp fails. The depot is in Leeds. The lamp has failed.",
         "Has the fuse blown?", YES_OR_NO, "Cannot be determined"},
        {"Ann, Bo and Cy each play a different instrument: the flute, the harp or the oboe. Ann "
         "plays the harp. Bo does not play the oboe.",
         "Who plays the oboe?", "Ann|Bo|Cy", "Cy"},
        {"Three talks are held from Monday to Wednesday, one a day. The art talk is on Tuesday. "
         "The law talk is not on Monday.",
         "On which day is the law talk?", "Monday|Tuesday|Wednesday", "Wednesday"},
        {"Every pilot has a badge. Ann has no badge, so she is not a pilot.", "Which is correct?",
         "The argument is valid.|The argument is invalid.", "The argument is valid."},
        {"A van has a ramp only if it is new. This van has a ramp.", "What is true of this van?",
         "It is not new.|It is new.", "It is new."},
    };
    check_answers(cases, ERGO_COUNT(cases));
}

static void a_case_may_use_other_words_than_its_rule(void **state)
{
    (void)state;
    static const question cases[] = {
        {"Guests may enter the spa. Al is a guest.", "Is Al allowed in the spa?", YES_OR_NO, "Yes"},
        {"Late orders incur a fee. Ann's order is late.", "Does Ann have to pay a fee?", YES_OR_NO,
         "Yes"},
        {"The fee is waived for students. Bo is a student.", "Does Bo pay the fee?", YES_OR_NO,
         "No"},
        {"Items can be returned within 30 days of purchase. Nina bought a lamp 12 days ago.",
         "Can Nina return the lamp?", YES_OR_NO, "Yes"},
        {"Items can only be returned within 30 days of purchase. Nina bought a lamp 45 days ago.",
         "Can the lamp be returned?", YES_OR_NO, "No"},
        {"Accounts can only be unlocked by admins. Bo is not an admin. This account is locked.",
         "Can Bo unlock this account?", YES_OR_NO, "No"},
        {"Claims over $500 need a receipt. Priya Shah has submitted a claim for $720.",
         "Does Priya's claim need a receipt?", YES_OR_NO, "Yes"},
        {"Members get a 10% discount. Bo is a member.", "Does Bo get the discount?", YES_OR_NO,
         "Yes"},
        {"The policy covers floods. The damage is a flood.", "Is the damage covered?", YES_OR_NO,
         "Yes"},
        {"We do not pay if the bike was unlocked. The bike was unlocked.", "Will the insurer pay?",
         YES_OR_NO, "No"},
        {"Tenants may keep a pet if they have the landlord's consent. Ann is a tenant. The "
         "landlord has given Ann consent.",
         "May Ann keep a pet?", YES_OR_NO, "Yes"},
        {"Employees with at least three years of service get a bonus. Marta is an employee. She "
         "has been with the company for four years.",
         "Does Marta get a bonus?", YES_OR_NO, "Yes"},
        {"Tenants must not paint the walls unless they have a permit. Mia, a tenant, painted the "
         "walls. She has no permit.",
         "Is Mia in breach of the lease?", YES_OR_NO, "Yes"},
        {"Visitors must sign in. Ann, a visitor, signed in. Bob, a visitor, did not sign in.",
         "Did Ann break the rule?", YES_OR_NO, "No"},
        {"Swimming is prohibited if the flag is red. The flag is red.", "May Tom swim?", YES_OR_NO,
         "No"},
        {"To graduate, a student needs a score of at least 60. Wen is a student. She has a score "
         "of 52.",
         "Can Wen graduate?", YES_OR_NO, "No"},
        {"Nobody may enter without a helmet. Ines is not wearing a helmet.", "May Ines enter?",
         YES_OR_NO, "No"},
        {"The builder is paid once the work is approved. No payment is made before then. The work "
         "is not approved.",
         "Is the builder paid?", YES_OR_NO, "No"},
        {"Only members may vote. The chair never makes exceptions. Bo is not a member.",
         "May Bo vote?", YES_OR_NO, "No"},
        {"Ann and Bo are pilots. Neither has a badge.", "Does Bo have a badge?", YES_OR_NO, "No"},
        {"Residents may park in the yard. Visitors may not park there. Ivan is a visitor.",
         "May Ivan park in the yard?", YES_OR_NO, "No"},
        {"Urgent tickets go to Tier 2. This ticket is urgent.", "Where does this ticket go?",
         "Tier 1|Tier 2", "Tier 2"},
        {"A dog may enter only if it is on a lead. Max is a dog and is not on a lead.",
         "May Max enter?",
         "No, since Max is not a dog.|No, since Max is not on a lead.|Yes, since Max is a dog.",
         "No, since Max is not on a lead."},
    };
    check_answers(cases, ERGO_COUNT(cases));
}

/* A reader that took the words at face value would answer each of these, with no right to. */
static void a_ban_on_both_leaves_each_allowed(void **state)
{
    (void)state;
    static const question cases[] = {
        {"Students may not take both French and German. Kim is a student. Kim takes French.",
         "May Kim take German?", YES_OR_NO, "No"},
        {"Students may not take both French and German. Kim is a student.",
         "May Kim take both French and German?", YES_OR_NO, "No"},
        {"Students may not take both French and German. Kim is a student. Kim may take French.",
         "May Kim take German?", YES_OR_NO, NULL},
        {"Staff may take the car or the pass, but not both. Jin is staff. Jin takes the car.",
         "May Jin take the pass?", YES_OR_NO, "No"},
    };
    check_answers(cases, ERGO_COUNT(cases));
}

static void rules_about_days_apply_to_today(void **state)
{
    (void)state;
    static const question cases[] = {
        {"Today is Monday. The museum is closed on Mondays.", "Is the museum closed?", YES_OR_NO,
         "Yes"},
        {"Today is Tuesday. The museum is closed on Mondays.", "Is the museum closed?", YES_OR_NO,
         NULL},
        {"Today is Saturday. The depot does not deliver at weekends.",
         "Does the depot deliver today?", YES_OR_NO, "No"},
        {"The market is held on Saturdays only. Today is Wednesday.", "Is the market held today?",
         YES_OR_NO, "No"},
        {"If it is a weekday, the bus runs. Today is Tuesday.", "Does the bus run?", YES_OR_NO,
         "Yes"},
    };
    check_answers(cases, ERGO_COUNT(cases));
}

static void a_narrower_rule_may_set_a_wider_one_aside(void **state)
{
    (void)state;
    static const question cases[] = {
        {"Orders are sent by post. Large orders are sent by courier. Order 9 is a large order.",
         "Is order 9 sent by post?", YES_OR_NO, NULL},
        {"Orders are sent by post. Large orders are sent by courier. Order 9 is a large order.",
         "Is order 9 sent by courier?", YES_OR_NO, "Yes"},
        {"Staff get a pension. Senior staff get a car. Al is senior staff.",
         "Does Al get a pension?", YES_OR_NO, "Yes"},
        {"Adults pay the fee. Pensioners get in free. Walter is an adult and a pensioner.",
         "Does Walter pay the fee?", YES_OR_NO, NULL},
    };
    check_answers(cases, ERGO_COUNT(cases));
}

static void lists_and_descriptions_say_who_is_meant(void **state)
{
    (void)state;
    static const question cases[] = {
        {"Exactly two of Ann, Bo and Cy passed. Ann and Bo passed.", "Did Cy pass?", YES_OR_NO,
         "No"},
        {"At least two of Ann, Bo and Cy will attend. Bo will not attend.", "Will Cy attend?",
         YES_OR_NO, "Yes"},
        {"Either Ann or Bo holds the deposit, but not both. Bo holds it.",
         "Does Ann hold the deposit?", YES_OR_NO, "No"},
        {"The two directors, Hale and Ito, must both sign the lease.", "Must Ito sign the lease?",
         YES_OR_NO, "Yes"},
        {"Ann is not a pilot, and neither is Bo.", "Is Bo a pilot?", YES_OR_NO, "No"},
        {"The trustees are Amy, Bill and Cara. All trustees must retire.", "Must Bill retire?",
         YES_OR_NO, "Yes"},
        {"Rosa is the only person who knows the code. Whoever opened the safe knows the code. "
         "Someone opened the safe.",
         "Did Rosa open the safe?", YES_OR_NO, "Yes"},
        {"A vehicle fails the test if its tyres are worn. The tyres on Mo's van are worn.",
         "Does Mo's van fail the test?", YES_OR_NO, "Yes"},
        {"Overtime is paid only when it is approved. Nick's overtime was not approved.",
         "Will Nick's overtime be paid?", YES_OR_NO, "No"},
        {"Members get a discount on books. Isla is a member.", "What does Isla get on books?",
         "A discount|A gift", "A discount"},
    };
    check_answers(cases, ERGO_COUNT(cases));
}

static void times_and_needs_are_read(void **state)
{
    (void)state;
    static const question cases[] = {
        {"The shift lasts four and a half hours.", "Does the shift last more than four hours?",
         YES_OR_NO, "Yes"},
        {"The film lasts 2 hours and 30 minutes.", "Does the film last more than 140 minutes?",
         YES_OR_NO, "Yes"},
        {"Anyone who has claimed in the last two years pays a levy. Bo claimed six months ago.",
         "Does Bo pay a levy?", YES_OR_NO, "Yes"},
        {"The jury may not retire before the judge has spoken. The judge has not spoken.",
         "May the jury retire?", YES_OR_NO, "No"},
        {"A valid passport is necessary for a visa. Noor does not have a valid passport.",
         "Can Noor get a visa?", YES_OR_NO, "No"},
        {"To vote, a member must be a resident and must have paid. Al is a member. He has not "
         "paid.",
         "May Al vote?", YES_OR_NO, "No"},
    };
    check_answers(cases, ERGO_COUNT(cases));
}

static void doubts_stop_a_proof(void **state)
{
    (void)state;
    static const question cases[] = {
        {"Members get a discount. Tom was a member until June.", "Does Tom get a discount?",
         YES_OR_NO, NULL},
        {"Members get a discount. Tom used to be a member.", "Does Tom get a discount?", YES_OR_NO,
         NULL},
        {"Members get a discount. Tom was a member. He left the club.", "Does Tom get a discount?",
         YES_OR_NO, NULL},
        {"Anyone who has paid may enter. Tom will pay.", "May Tom enter?", YES_OR_NO, NULL},
        {"Anyone who has finished the course gets a certificate. Ann is finishing the course.",
         "Does Ann get a certificate?", YES_OR_NO, NULL},
        {"Anyone who has finished the course gets a certificate. Ann would have finished the "
         "course.",
         "Does Ann get a certificate?", YES_OR_NO, NULL},
        {"Anyone who pays may enter. Tom was paid.", "May Tom enter?", YES_OR_NO, NULL},
        {"A form is valid if the manager signed it. The assistant manager signed this form.",
         "Is this form valid?", YES_OR_NO, NULL},

        {"Staff and visitors who have a badge may enter. Al is staff.", "May Al enter?", YES_OR_NO,
         NULL},
        {"Old men and women ride free. Ann is a woman.", "Does Ann ride free?", YES_OR_NO, NULL},
        {"Tom should have paid. Ann paid.", "Has Tom paid?", YES_OR_NO, NULL},
        {"Visitors must sign in. Ann signed in. Bob is a visitor.", "Did Bob sign in?", YES_OR_NO,
         NULL},
        {"Only members may swim. Tom swam.", "May Tom swim?", YES_OR_NO, NULL},
        {"Calls made after 10 pm cost double. This call was made at 1 am.",
         "Does this call cost double?", YES_OR_NO, NULL},
        {"The heater runs if the temperature is below 5 degrees. The temperature is minus 10 "
         "degrees.",
         "Does the heater run?", YES_OR_NO, NULL},
        {"Ann is taller than Bo. There are other children in the class.", "Is Ann the tallest?",
         YES_OR_NO, NULL},
        {"Many members vote.", "Do most members vote?", YES_OR_NO, NULL},
        {"Two members voted. Tom is a member.", "Did Tom vote?", YES_OR_NO, NULL},
        {"A member is in the hall. Tom is a member.", "Is Tom in the hall?", YES_OR_NO, NULL},
        {"Students from Leeds won the prize. Tom is a student from Leeds.",
         "Did Tom win the prize?", YES_OR_NO, NULL},
        {"Tom is a good thief. Good people are rewarded.", "Is Tom rewarded?", YES_OR_NO, NULL},
        {"Members who have paid may vote. Tom is a former member who has paid.", "May Tom vote?",
         YES_OR_NO, NULL},
        {"Ann left when the bell rang.", "Did Ann leave?", YES_OR_NO, NULL},
        {"All tickets are refundable. Sale tickets are not refundable. This ticket cost 5 euros.",
         "Is this ticket refundable?", YES_OR_NO, NULL},
        {"Members may vote. Tom is a member. Tom's voting rights have been removed.",
         "May Tom vote?", YES_OR_NO, NULL},
        {"The old rule was that members may vote. Tom is a member.", "May Tom vote?", YES_OR_NO,
         NULL},
        {"Ann thinks Bob is a member. Members vote.", "Does Bob vote?", YES_OR_NO, NULL},
        {"The door was open. Then Tom closed the door. If the door is open, the alarm sounds.",
         "Does the alarm sound?", YES_OR_NO, NULL},
        {"The key is in the box. The box is in the hall.", "Is the key in the hall?", YES_OR_NO,
         NULL},
        {"Ann lives in Paris. Everyone who lives in France pays the tax.", "Does Ann pay the tax?",
         YES_OR_NO, NULL},
        {"A pass is cancelled if:\n- it is lent\n- it is copied\nAnn's pass was copied.",
         "Is Ann's pass cancelled?", YES_OR_NO, NULL},
        {"The old policy says that guests may smoke. Al is a guest.", "May Al smoke?", YES_OR_NO,
         NULL},
        {"Nobody knows that Tom is a member. Members vote.", "Does Tom vote?", YES_OR_NO, NULL},
        {"Entries made after 1 December are late. This entry was made on 5 January.",
         "Is this entry late?", YES_OR_NO, NULL},
    };
    check_answers(cases, ERGO_COUNT(cases));
}

static void no_trap_gets_a_wrong_proof(void **state)
{
    (void)state;
    FILE *file = fopen("bench/rules/traps.jsonl", "r");
    assert_non_null(file);
    size_t n_rows = 0;
    for (json_t *row; (row = json_loadf(file, JSON_DISABLE_EOF_CHECK, NULL)); n_rows++) {
        const char *options[8];
        const json_t *listed = json_object_get(row, "options");
        const ergo_prove_request request = {json_string_value(json_object_get(row, "context")),
                                            json_string_value(json_object_get(row, "question")),
                                            options, json_array_size(listed), NULL};
        for (size_t i = 0; i < request.n_options; i++)
            options[i] = json_string_value(json_array_get(listed, i));
        ergo_arena arena = {0};
        ergo_proved proved;
        assert_int_equal(ergo_prove(&arena, &request, &proved, &(ergo_error){0}), ERGO_OK);
        const size_t label = (size_t)json_integer_value(json_object_get(row, "label"));
        if ((proved.answer != ERGO_NO_ANSWER && proved.answer != label) || proved.ruled_out[label])
            fail_msg("%s %s", request.context, request.question);
        ergo_arena_free(&arena);
        json_decref(row);
    }
    fclose(file);
    assert_true(n_rows > 100);
}

static void the_solver_is_charged_to_the_account(void **state)
{
    (void)state;
    static const char *const options[] = {"Yes", "No"};
    const ergo_prove_request request = {"Ann is a pilot.", "Is Ann a pilot?", options, 2, NULL};
    for (int64_t mib = 32; mib <= 128; mib *= 4) {
        ergo_budget budget = {.limit = mib << 20};
        ergo_account account = {.budget = &budget};
        ergo_arena arena = {0};
        ergo_proved proved;
        ergo_account_enter(&account);
        const ergo_status status = ergo_prove(&arena, &request, &proved, &(ergo_error){0});
        ergo_arena_free(&arena);
        ergo_account_leave();
        assert_int_equal(status, mib == 32 ? ERGO_NO_MEMORY : ERGO_OK);
        assert_int_equal(budget.used, 0);
    }
}

static void *cancel_soon(void *cancelled)
{
    usleep(100000);
    *(atomic_bool *)cancelled = true;
    return NULL;
}

static void a_solver_that_stops_reading_is_ended_at_the_deadline(void **state)
{
    (void)state;
    ergo_arena arena = {0};
    ergo_z3 z3;
    assert_int_equal(ergo_z3_open(&z3, &(ergo_error){0}), ERGO_OK);
    const pid_t pid = z3.pid;
    assert_int_equal(kill(pid, SIGSTOP), 0);
    atomic_bool cancelled = false;
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, cancel_soon, &cancelled), 0);
    const char *more_than_a_socket_holds = ergo_arena_format(&arena, "%*s", 4 << 20, "");
    assert_null(ergo_z3_run(&z3, &arena, more_than_a_socket_holds, &cancelled));
    pthread_join(thread, NULL);
    assert_true(waitpid(pid, NULL, WNOHANG) < 0 && errno == ECHILD);
    ergo_z3_close(&z3);
    ergo_arena_free(&arena);
}

static void steps_rest_on_earlier_steps_and_premises(void **state)
{
    (void)state;
    static const question q = {
        "Tea is hot. If the pump fails, the cellar floods. The cellar did not flood.",
        "Which must be true?", "The pump failed.|The pump did not fail.", NULL};
    ergo_arena arena = {0};
    ergo_proved proved;
    assert_string_equal(ask(&arena, &q, NULL, &proved), "The pump did not fail.");
    assert_int_equal(proved.verdicts[0], ERGO_CONTRADICTED);
    const ergo_proof_step *steps = proved.proof.steps.items;
    assert_int_equal(proved.proof.steps.count, 2);
    assert_string_equal(steps[0].text, "The cellar does not flood.");
    assert_string_equal(steps[1].text, "So the pump did not fail.");
    assert_true(steps[0].premises.count == 1 && *steps[0].premises.items == 2);
    assert_true(steps[1].premises.count == 1 && *steps[1].premises.items == 1);
    assert_true(steps[1].from.count == 1 && *steps[1].from.items == 0);

    const atomic_bool cancelled = true;
    assert_null(ask(&arena, &q, &cancelled, &proved));
    ergo_arena_free(&arena);
}

static void a_passage_past_the_budget_is_not_proved(void **state)
{
    (void)state;
    ergo_arena arena = {0};
    ergo_proved proved;
    ergo_chars context = {0};
    for (int people = 0; people < 60; people++) {
        const question q = {
            ergo_arena_format(&arena, "%s Ann is a pilot.", ergo_chars_text(&context)),
            "Is Ann a pilot?", YES_OR_NO, NULL};
        if (people == 10 || people == 59)
            assert_int_equal(ask(&arena, &q, NULL, &proved) != NULL, people == 10);
        ergo_chars_put(&arena, &context,
                       ergo_arena_format(&arena, "Guest %d is a pilot. ", people));
    }
    ergo_arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sentences_become_formulas),
        cmocka_unit_test(questions_are_proved),
        cmocka_unit_test(a_case_may_use_other_words_than_its_rule),
        cmocka_unit_test(a_ban_on_both_leaves_each_allowed),
        cmocka_unit_test(rules_about_days_apply_to_today),
        cmocka_unit_test(a_narrower_rule_may_set_a_wider_one_aside),
        cmocka_unit_test(lists_and_descriptions_say_who_is_meant),
        cmocka_unit_test(times_and_needs_are_read),
        cmocka_unit_test(doubts_stop_a_proof),
        cmocka_unit_test(no_trap_gets_a_wrong_proof),
        cmocka_unit_test(the_solver_is_charged_to_the_account),
        cmocka_unit_test(a_solver_that_stops_reading_is_ended_at_the_deadline),
        cmocka_unit_test(steps_rest_on_earlier_steps_and_premises),
        cmocka_unit_test(a_passage_past_the_budget_is_not_proved),
    };
    return cmocka_run_group_tests_name("prove", tests, NULL, NULL);
}
