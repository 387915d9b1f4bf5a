"""Rosters in the layouts of schools' systems. The people in them are made up."""

import pytest

from playsense.errors import InputError
from playsense.groups.roster import read_roster

NUMBERED = [("0071", "Learner One", ""), ("0072", "Learner Two", "")]
BY_EMAIL = [("l1@example.org", "Learner One", ""), ("l2@example.org", "Learner Two", "")]
SORTABLE = [("0071", "One, Learner", "A"), ("0072", "Two, Learner", "B")]

ROSTERS = {
    "roles": (
        """Email,Name,Group,Role
l1@example.org,Learner One,Red,Learner
l2@example.org,Learner Two,Blue,Learner
t1@example.org,Teacher One,,Instructor
""",
        [("l1@example.org", "Learner One", "Red"), ("l2@example.org", "Learner Two", "Blue")],
    ),
    "student number": (
        """Student Number,Name
0071,Learner One
0072,Learner Two
""",
        NUMBERED,
    ),
    "two ids": (
        '''ID,Student ID,Surname,Forename
1,"=""0071""",One,Learner
2,"=""0072""",Two,Learner
''',
        NUMBERED,
    ),
    "Canvas": (
        """Student,ID,SIS User ID,SIS Login ID,Section,Quiz 1 (101)
,,,,,Manual Posting
    Points Possible,,,,,10.00
"One, Learner",5001,0071,l1,A,8.00
"Two, Learner",5002,0072,l2,B,9.00
"Student, Test",5003,,8c1d2f,A and B,
""",
        SORTABLE,
    ),
    "Canvas, names apart and a guest": (
        """LastName,FirstName,ID,SIS User ID,SIS Login ID,Section,Current Score
    Points Possible,,,,,,(read only)
One,Learner,5001,0071,l1,A,80
Two,Learner,5002,,l2,B,90
Student,Test,5003,,8c1d2f,A,
""",
        [("0071", "Learner One", "A"), ("l2", "Learner Two", "B")],
    ),
    "Moodle grades": (
        """"First name","Last name","ID number",Institution,Department,"Email address",Total
Learner,One,,,,l1@example.org,-
Learner,Two,,,,l2@example.org,9.00
""",
        BY_EMAIL,
    ),
    "Moodle participants": (
        """First name,Surname,ID number,Email address,Groups
Learner,One,0071,l1@example.org,A
Learner,Two,0072,l2@example.org,
""",
        [("0071", "Learner One", "A"), NUMBERED[1]],
    ),
    "Google Classroom": (
        """Last Name,First Name,Email Address,Essay
Date,,,1 Sep
Points,,,100
One,Learner,l1@example.org,88
Two,Learner,l2@example.org,
""",
        BY_EMAIL,
    ),
    "PowerSchool": (
        "ID\tStudent_Number\tLastFirst\tHome_Room\tEnroll_Status\r"
        "1\t0071\tOne, Learner\tA\t0\r2\t0072\tTwo, Learner\tB\t0\r3\t0073\tGone, Is\tB\t2\r",
        SORTABLE,
    ),
    "OneRoster": (
        """sourcedId,status,enabledUser,role,username,givenName,familyName,identifier,email
u1,active,true,student,l1,Learner,One,0071,
u2,,true,student,l2,Learner,Two,0072,
u3,tobedeleted,true,student,l3,Learner,Three,0073,
u4,active,false,student,l4,Learner,Four,0074,
u5,active,true,teacher,t1,Teacher,One,,
u6,active,true,guardian,g1,Guardian,One,,
""",
        NUMBERED,
    ),
    "a role that is also a heading": (
        "Name,Role\nLearner One,Player\nLearner Two,Student\nHelper,TA\n",
        [("Learner One", "Learner One", ""), ("Learner Two", "Learner Two", "")],
    ),
    "ids under student": ("Student,Name,Surname\n0071,Learner,One\n0072,Learner,Two\n", NUMBERED),
    "a heading in the title": (
        "Name,Spring term,,\n\nStudent No.,First,Last,Team\n0071,Learner,One,\n0072,Learner,Two,\n",
        NUMBERED,
    ),
}


@pytest.mark.parametrize("layout", ROSTERS)
def test_the_learners_and_no_one_else_are_read(layout):
    content, expected = ROSTERS[layout]
    assert [(it.player, it.name, it.group) for it in read_roster(content.encode())] == expected


def test_a_control_character_in_a_name_is_named_in_words():
    with pytest.raises(InputError, match="holds a control character"):
        read_roster(b"player,name\np1,Ann\x07Lee\n")
